-- Writes the benchmark's files, for getvariable('keys') orders. Every value is a hash of its key, so runs agree.
CREATE MACRO h(id, salt) AS hash(hash(id) + salt::HUGEINT);

CREATE VIEW orders AS
SELECT id, DATE '2014-01-01' + (h(id, 1) % 300)::INT AS ordered, ordered + 1 + (h(id, 2) % 200)::INT AS paid,
  h(id, 3) % 1000 AS lot
FROM range(1, getvariable('keys') + getvariable('keys') // 250 + 1) AS numbers(id);

-- The last 0.4% of the keys are new on the night.
CREATE MACRO is_new(id) AS id > getvariable('keys');

-- One address in twenty needs quotes.
CREATE MACRO version(modified, state) AS TABLE
SELECT id AS orderid, h(id, 4) % 900000 AS userid, ordered AS createtime, modified AS modifiedtime, state AS status,
  (h(id, 5) % 100000 * 0.01)::DECIMAL(6, 2) AS amount,
  if(h(id, 6) % 20 = 0, format('Unit {}, Huaihai Middle Rd', lot), format('Zhongshan Rd {}', h(id, 7) % 9000)) AS address
  /* more columns */, lot, paid
FROM orders;

-- Two versions a key, in the order in which nightly loads would have appended them.
COPY (
  SELECT * EXCLUDE (lot, paid), createtime AS link_start_date, paid - 1 AS link_end_date
  FROM version(ordered, '创建') WHERE NOT is_new(orderid)
  UNION ALL
  SELECT * EXCLUDE (lot, paid), paid, DATE '9999-12-31' FROM version(paid, '支付') WHERE NOT is_new(orderid)
  ORDER BY link_start_date, orderid
) TO 'table.csv' (HEADER);

-- The night lists 1.6% of the old keys, and a tenth of those are as they were.
CREATE MACRO changes(id, lot) AS is_new(id) OR (lot < 16 AND h(id, 8) % 10 > 0);
CREATE VIEW night AS
FROM version(if(changes(id, lot), DATE '2015-08-21', paid), if(changes(id, lot), '完成', '支付'));

COPY (SELECT * EXCLUDE (lot, paid) FROM night WHERE lot < 16 OR is_new(orderid)) TO 'increment.csv' (HEADER);
COPY (SELECT * EXCLUDE (lot, paid) FROM night ORDER BY h(orderid, 9)) TO 'snapshot.csv' (HEADER);

-- For a later night and an amend: as many keys, half of them the same ones.
COPY (SELECT * EXCLUDE (lot, paid) FROM version(DATE '2015-08-21', '退款') WHERE lot BETWEEN 6 AND 25)
TO 'other.csv' (HEADER);
