-- Fails unless zipper's table and DuckDB's have the same rows, in whatever order and quoting.
CREATE MACRO digest(file) AS (
  SELECT (count(*), sum(md5_number_lower(t::VARCHAR))) FROM read_csv(file, all_varchar = true) AS t);
SELECT error('the rows differ') WHERE digest('history.csv') <> digest('duckdb.csv');
