-- A million Debezium messages about the first orders: nine updates, and then a delete.
COPY (
  SELECT if(n % 10 = 0, row, NULL) AS before, if(n % 10 = 0, NULL, row) AS after,
    {'version': '3.7.1.Final', 'connector': 'postgresql', 'name': 'shop', 'ts_ms': 1440115200000 + n * 80, 'snapshot': 'false',
     'db': 'shop', 'sequence': format('[null,"{}"]', n), 'schema': 'public', 'table': 'orders', 'txId': n, 'lsn': 26675616 + n * 200} AS source,
    NULL AS transaction, if(n % 10 = 0, 'd', 'u') AS op, 1440115200300 + n * 80 AS ts_ms
  FROM (
    SELECT n, {'orderid': n, 'userid': n % 900000, 'createtime': '2014-03-01', 'modifiedtime': '2015-08-21', 'status': 'shipped',
      'amount': '12.50', 'address': format('Zhongshan Rd {}', n % 9000)} AS row
    FROM range(1, 1000001) AS numbers(n))
) TO 'plain.jsonl' (FORMAT json);
