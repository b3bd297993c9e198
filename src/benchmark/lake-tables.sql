-- The benchmark's files as tables of one format, in the database ${db}: two with the same rows, and one with nine more
-- closed versions of each key. All are partitioned by their end, and copied on write.
CREATE TEMPORARY VIEW table_file (
  orderid BIGINT, userid BIGINT, createtime STRING, modifiedtime STRING, status STRING, amount DECIMAL(6, 2),
  address STRING, link_start_date DATE, link_end_date DATE
) USING csv OPTIONS (path 'table.csv', header true);
CREATE TEMPORARY VIEW increment_file (
  orderid BIGINT, userid BIGINT, createtime STRING, modifiedtime STRING, status STRING, amount DECIMAL(6, 2),
  address STRING
) USING csv OPTIONS (path 'increment.csv', header true);

CREATE DATABASE IF NOT EXISTS ${db};
CREATE TABLE ${db}.increment USING ${format} AS SELECT * FROM increment_file;
CREATE TABLE ${db}.young USING ${format} PARTITIONED BY (link_end_date) AS
SELECT /*+ REBALANCE(link_end_date) */ * FROM table_file;
CREATE TABLE ${db}.usual USING ${format} PARTITIONED BY (link_end_date) AS SELECT * FROM ${db}.young;
CREATE TABLE ${db}.old USING ${format} PARTITIONED BY (link_end_date) AS SELECT * FROM ${db}.young;
INSERT INTO ${db}.old
SELECT orderid, userid, createtime, modifiedtime, status, amount, address, day, day
FROM ${db}.young CROSS JOIN (SELECT date_sub('2013-12-31', int(id)) AS day FROM range(9))
WHERE link_end_date = DATE '9999-12-31';
