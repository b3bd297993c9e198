-- The benchmark's files as Parquet tables, and empty ones for the classic SQL to fill.
CREATE TEMPORARY VIEW table_file (
  orderid BIGINT, userid BIGINT, createtime STRING, modifiedtime STRING, status STRING, amount DECIMAL(6, 2),
  address STRING, link_start_date STRING, link_end_date STRING
) USING csv OPTIONS (path 'table.csv', header true);
CREATE TEMPORARY VIEW increment_file (
  orderid BIGINT, userid BIGINT, createtime STRING, modifiedtime STRING, status STRING, amount DECIMAL(6, 2),
  address STRING
) USING csv OPTIONS (path 'increment.csv', header true);

CREATE TABLE history USING parquet AS SELECT * FROM table_file;
CREATE TABLE increment USING parquet AS SELECT * FROM increment_file;
CREATE TABLE classic LIKE history;
CREATE TABLE copy LIKE history;
