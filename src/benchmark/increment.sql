-- The night's increment in DuckDB. Like zipper, it leaves a listed key alone if its values are the same.
SET preserve_insertion_order = false;
CREATE VIEW stored AS FROM read_csv('table.csv', all_varchar = true);
CREATE TABLE listed AS FROM read_csv('increment.csv', all_varchar = true);

CREATE TABLE fresh AS
FROM listed
EXCEPT
SELECT * EXCLUDE (link_start_date, link_end_date)
FROM stored SEMI JOIN listed USING (orderid) WHERE link_end_date = '9999-12-31';

COPY (
  SELECT stored.* REPLACE (
    CASE WHEN fresh.orderid IS NOT NULL AND link_end_date = '9999-12-31' THEN '2015-08-20' ELSE link_end_date END
    AS link_end_date)
  FROM stored LEFT JOIN fresh USING (orderid)
  UNION ALL
  SELECT *, '2015-08-21', '9999-12-31' FROM fresh
) TO 'duckdb.csv' (HEADER);
