-- The classic orders example as Hive tables:  spark-sql -f orders.sql
CREATE DATABASE IF NOT EXISTS wedw_tmp;

-- The zipper table, as it stands on 2015-08-20.
CREATE TABLE wedw_tmp.tmp_orders_dz (
  orderid INT, createtime STRING, modifiedtime STRING, status STRING, link_start_date STRING, link_end_date STRING
) STORED AS TEXTFILE;

INSERT INTO wedw_tmp.tmp_orders_dz VALUES
  (1, '2015-08-18', '2015-08-18', '创建', '2015-08-18', '9999-12-31'),
  (2, '2015-08-18', '2015-08-18', '创建', '2015-08-18', '9999-12-31'),
  (3, '2015-08-19', '2015-08-21', '支付', '2015-08-19', '9999-12-31'),
  (4, '2015-08-19', '2015-08-21', '完成', '2015-08-19', '9999-12-31'),
  (5, '2015-08-19', '2015-08-20', '支付', '2015-08-19', '9999-12-31'),
  (6, '2015-08-20', '2015-08-20', '创建', '2015-08-20', '9999-12-31'),
  (7, '2015-08-20', '2015-08-21', '支付', '2015-08-20', '9999-12-31');

-- The increments, one partition a night.
CREATE TABLE wedw_tmp.tmp_orders_inc (
  orderid INT, createtime STRING, modifiedtime STRING, status STRING
) PARTITIONED BY (dt STRING) STORED AS TEXTFILE;

INSERT INTO wedw_tmp.tmp_orders_inc PARTITION (dt = '2015-08-21') VALUES
  (3, '2015-08-19', '2015-08-21', '支付'),
  (4, '2015-08-19', '2015-08-21', '完成'),
  (7, '2015-08-20', '2015-08-21', '支付'),
  (8, '2015-08-21', '2015-08-21', '创建');
