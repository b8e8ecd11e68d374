-- A simulated shop: a clickstream, orders as Debezium captures them from a database, and customers.
CREATE STREAM clicks (customer_id INT, product STRING, at TIMESTAMP)
  WITH (KAFKA_TOPIC = 'shop.clicks', VALUE_FORMAT = 'JSON', TIMESTAMP = 'at');

CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, product STRING, category STRING, amount DECIMAL(12, 2), placed TIMESTAMP)
  WITH (KAFKA_TOPIC = 'shop.orders', FORMAT = 'JSON', TIMESTAMP = 'placed');

CREATE TABLE customers (id INT PRIMARY KEY, country STRING)
  WITH (KAFKA_TOPIC = 'shop.customers', FORMAT = 'JSON');

-- A customer who moves takes all their orders along.
CREATE TABLE revenue_per_country AS
  SELECT c.country, SUM(o.amount) AS revenue, COUNT(*) AS orders
  FROM orders o JOIN customers c ON o.customer_id = c.id
  GROUP BY c.country;

CREATE TABLE orders_per_minute AS
  SELECT COUNT(*) AS orders FROM orders WINDOW TUMBLING (SIZE 1 MINUTE);

-- turnout query top_products --scope category:tea --top 3
CREATE TABLE top_products WITH (SCOPE = 'category', RANK = 'revenue') AS
  SELECT category, product, SUM(amount) AS revenue FROM orders GROUP BY category, product;

CREATE TABLE visitors_per_product AS
  SELECT product, COUNT_DISTINCT(customer_id) AS visitors, COUNT(*) AS clicks FROM clicks GROUP BY product;

-- A funnel: of those who clicked a product, how many ordered it within five minutes.
CREATE TABLE funnel AS
  SELECT c.product AS product, COUNT_DISTINCT(c.customer_id) AS clicked, COUNT_DISTINCT(o.customer_id) AS ordered
  FROM clicks c LEFT JOIN orders o WITHIN (0 MINUTES, 5 MINUTES) ON c.customer_id = o.customer_id AND c.product = o.product
  GROUP BY c.product;

CREATE TABLE visits AS
  SELECT customer_id, COUNT(*) AS clicks FROM clicks WINDOW SESSION (10 MINUTES) GROUP BY customer_id;

CREATE TABLE prices (product STRING PRIMARY KEY, price DECIMAL(12, 2), since TIMESTAMP)
  WITH (KAFKA_TOPIC = 'shop.prices', VALUE_FORMAT = 'JSON', TIMESTAMP = 'since');

-- Each order with the price when it was placed, whatever that is now.
CREATE TABLE priced_orders AS
  SELECT o.id, o.product AS product, p.price FROM orders o JOIN prices FOR SYSTEM_TIME AS OF o.placed p ON o.product = p.product;
