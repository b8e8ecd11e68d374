"""Reads the shop's views as Python's clients do. The environment says where the port is."""
import datetime
import decimal

import pandas
import psycopg
import sqlalchemy

ROW = (9007199254740993, 'té "n" l\'eau', decimal.Decimal('12345678901234567890.50'), 0.25, True, datetime.date(1999, 12, 31),
       datetime.time(9, 30, 0, 500000), datetime.datetime(2026, 3, 1, 10, 0, 0, 123, datetime.timezone.utc),
       ['a b', 'NULL', None, 'c'], {'W': 1, 'H': 2}, b'\x00\xff')


def same(found, expected):
    assert found == expected, found


with psycopg.connect() as connection:
    for binary in (False, True):
        for place in ('%t', '%b'):
            query = ('SELECT * FROM stock WHERE id = %s AND name = %s AND price = %s AND weight = %s AND sold = %s AND since = %s'
                     ' AND opens = %s AND seen = %s AND name = ANY(%s) LIMIT %s').replace('%s', place)
            same(connection.execute(query, (*ROW[:8], ['x', ROW[1]], 3), binary=binary, prepare=True).fetchall(), [ROW])
    with connection.cursor('portions') as cursor:
        cursor.execute('SELECT id FROM stock WHERE id < %s ORDER BY id', (5,))
        same((cursor.fetchmany(1), cursor.fetchall()), ([(2,)], [(3,)]))

engine = sqlalchemy.create_engine('postgresql+psycopg2://')
inspector = sqlalchemy.inspect(engine)
same(sorted(inspector.get_table_names()), ['stock', 'worth'])
same([(column['name'], str(column['type'])) for column in inspector.get_columns('worth')], [('name', 'TEXT'), ('total', 'NUMERIC(32, 2)')])
same(pandas.read_sql_table('stock', engine)['name'].tolist(), ['urn', 'pot', ROW[1]])
same(pandas.read_sql(sqlalchemy.text('SELECT SUM(total) AS n FROM worth WHERE name <> :name'), engine, params={'name': ROW[1]})['n'][0], 6.95)
print('all is as expected')
