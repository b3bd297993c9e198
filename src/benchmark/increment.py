"""The night's increment in Polars, streaming. It compares no values, so every listed key gets a new version."""

import polars as pl

OPEN = "9999-12-31"
listed = pl.read_csv("increment.csv", infer_schema=False)
ends = pl.col("link_end_date")
closing = (ends == OPEN) & pl.col("hit")
stored = (
    pl.scan_csv("table.csv", infer_schema=False)
    .join(listed.lazy().select("orderid", hit=True), on="orderid", how="left")
    .with_columns(pl.when(closing).then(pl.lit("2015-08-20")).otherwise(ends).alias("link_end_date"))
    .drop("hit")
)
fresh = listed.lazy().with_columns(link_start_date=pl.lit("2015-08-21"), link_end_date=pl.lit(OPEN))
pl.concat([stored, fresh]).sink_csv("polars.csv")
