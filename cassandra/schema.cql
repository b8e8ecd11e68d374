-- Turnout's keyspace, format version 2, for Cassandra 5. Turnout applies this file at start, with the keyspace's
-- name and replication taken from its settings, and on Cassandra 4.1 without allow_auto_snapshot.
CREATE KEYSPACE IF NOT EXISTS turnout WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1};

-- Public tables: the exact top of every scope, rank 1 first. docs/views.md explains the columns.

CREATE TABLE IF NOT EXISTS turnout.top_events (
    scope text, rank int,
    event_id text, name text, group_urlname text, country text, state text, city text, region text,
    localized_location text, lat double, lon double, venue_name text, venue_lat double, venue_lon double,
    waitlist_count bigint, yes_rsvp_count bigint, number_rsvps bigint, guests_count bigint, rsvps_count bigint,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.top_countries (
    scope text, rank int,
    country text, events bigint, number_rsvps bigint, guests_count bigint, rsvps_count bigint,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.top_cities (
    scope text, rank int,
    country text, state text, city text, lat double, lon double,
    events bigint, number_rsvps bigint, guests_count bigint, rsvps_count bigint,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.top_topics (
    scope text, rank int,
    topic text, events bigint, number_rsvps bigint, guests_count bigint, rsvps_count bigint,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.top_keywords (
    scope text, rank int,
    keyword text, count bigint, countries frozen<list<text>>,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.top_hashtags (
    scope text, rank int,
    hashtag text, count bigint,
    PRIMARY KEY (scope, rank));

-- Public tables: what is rising in every scope, rank 1 first. docs/trends.md explains the columns.

CREATE TABLE IF NOT EXISTS turnout.trending_hashtags (
    scope text, rank int,
    hashtag text, count bigint, expected double, score double, series frozen<list<bigint>>,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.trending_keywords (
    scope text, rank int,
    keyword text, count bigint, expected double, score double, series frozen<list<bigint>>,
    PRIMARY KEY (scope, rank));

CREATE TABLE IF NOT EXISTS turnout.trending_topics (
    scope text, rank int,
    topic text, count bigint, expected double, score double, series frozen<list<bigint>>,
    PRIMARY KEY (scope, rank));

-- Everything below is internal, and may change. Generations take turns in two slots, a and b.
-- A slot's tables are made when a generation is first built in it, and get a suffix if they are ever replaced.
-- A row of a realtime table overrides the batch table's; one whose columns are '' marks a withdrawn row.
-- leaders holds each scope's merged top list as one value, or for a trend, its shortlist.

CREATE TABLE IF NOT EXISTS turnout.batchview_a (
    generation bigint, view_name text, scope text, shard int, row_key text, measure bigint, columns text,
    PRIMARY KEY ((generation, view_name, scope, shard), row_key)) WITH allow_auto_snapshot = false;

CREATE TABLE IF NOT EXISTS turnout.realtimeview_a (
    generation bigint, view_name text, scope text, shard int, row_key text, measure bigint, columns text,
    PRIMARY KEY ((generation, view_name, scope, shard), row_key)) WITH allow_auto_snapshot = false;

CREATE TABLE IF NOT EXISTS turnout.leaders_a (
    generation bigint, view_name text, scope text, top_rows blob,
    PRIMARY KEY ((generation, view_name, scope))) WITH allow_auto_snapshot = false;

CREATE TABLE IF NOT EXISTS turnout.batchview_b (
    generation bigint, view_name text, scope text, shard int, row_key text, measure bigint, columns text,
    PRIMARY KEY ((generation, view_name, scope, shard), row_key)) WITH allow_auto_snapshot = false;

CREATE TABLE IF NOT EXISTS turnout.realtimeview_b (
    generation bigint, view_name text, scope text, shard int, row_key text, measure bigint, columns text,
    PRIMARY KEY ((generation, view_name, scope, shard), row_key)) WITH allow_auto_snapshot = false;

CREATE TABLE IF NOT EXISTS turnout.leaders_b (
    generation bigint, view_name text, scope text, top_rows blob,
    PRIMARY KEY ((generation, view_name, scope))) WITH allow_auto_snapshot = false;

-- JSON documents changed by compare-and-set: the state of the hand-over, and the SQL catalogue.
CREATE TABLE IF NOT EXISTS turnout.registers (name text PRIMARY KEY, revision bigint, document text);

-- JSON documents with one writer each: progress, the status of each part, the cursors of sources.
CREATE TABLE IF NOT EXISTS turnout.notes (subject text, name text, document text, PRIMARY KEY (subject, name));

CREATE TABLE IF NOT EXISTS turnout.leases (layer text PRIMARY KEY, holder text);

CREATE TABLE IF NOT EXISTS turnout.formats (name text PRIMARY KEY, version int);
