--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: _tailrace; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA _tailrace;


--
-- Name: shop; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA shop;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _tailrace_leases; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_leases (
    pipeline text NOT NULL,
    value text NOT NULL
);


--
-- Name: _tailrace_state; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_state (
    pipeline text NOT NULL,
    key text NOT NULL,
    value text NOT NULL
);


--
-- Name: _tailrace_tables; Type: TABLE; Schema: _tailrace; Owner: -
--

CREATE TABLE _tailrace._tailrace_tables (
    ns text NOT NULL,
    name text NOT NULL
);


--
-- Name: Notes; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop."Notes" (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: doomed; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.doomed (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: expiring; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.expiring (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: keys; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.keys (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b" (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: mixed; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.mixed (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: notes; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.notes (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Name: posts; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.posts (
    _id text NOT NULL,
    doc jsonb NOT NULL
);


--
-- Data for Name: _tailrace_leases; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_leases (pipeline, value) FROM stdin;
default	
\.


--
-- Data for Name: _tailrace_state; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_state (pipeline, key, value) FROM stdin;
default	collection:shop.recent	{"target":"shop.recent","isView":true}
default	collection:shop.expiring	{"target":"shop.expiring","id":"305b40fb9fb34f05a0878dbf456f2e25"}
default	:owner	f0a1f525-9894-4865-864e-88bcadbfa179
default	collection:shop.posts	{"target":"shop.posts","id":"0586f6a1af8649e1a7f2ec146de4cda8"}
default	checkpoint	{"format":1,"selection":{"include":[],"exclude":[],"rename":[]},"adopts":false,"asOf":1798881755672,"source":"6b38c1d3abcece8c87c2baf8","runner":{"host":"recorder","folder":"/proc/self/cwd/state","lane":"b197cb010e2ed196"},"bookmark":{"position":"1798881755:16","proof":"1/1798881755672/i/0"}}
default	collection:shop.doomed	{"target":"shop.doomed","id":"4228f363d06a42769ee63d85de38068b"}
default	collection:shop.mixed	{"target":"shop.mixed","id":"53d1615de5b44e7eaf47f546876308d6"}
default	collection:shop.notes	{"target":"shop.notes","id":"5c9cf001499f48bea557009db1fa22e7"}
default	collection:shop.keys	{"target":"shop.keys","id":"6f039cd178ba4e7fbbccf925e9a6dd65"}
default	collection:shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	{"target":"shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn","id":"a9eb0d066a854964b777b5c8aebe577f"}
default	collection:shop.Notes	{"target":"shop.Notes","id":"c6cd3a9ee22c469c97a4edf1ab850e18"}
\.


--
-- Data for Name: _tailrace_tables; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_tables (ns, name) FROM stdin;
shop.expiring	"shop"."expiring"
shop.doomed	"shop"."doomed"
shop.mixed	"shop"."mixed"
shop.notes	"shop"."notes"
shop.keys	"shop"."keys"
shop.long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn	"shop"."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
shop.Notes	"shop"."Notes"
shop.posts	"shop"."posts"
\.


--
-- Data for Name: Notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop."Notes" (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: doomed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.doomed (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: expiring; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.expiring (_id, doc) FROM stdin;
1	{"at": {"$date": "2200-01-01T00:00:00Z"}, "_id": 1, "code": "x"}
\.


--
-- Data for Name: keys; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.keys (_id, doc) FROM stdin;
"10"	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": "10", "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
"é\\"'\\\\ 😀"	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": "é\\"'\\\\ 😀", "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
10	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 10, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
2.5	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 2.5, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
9007199254740993	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": 9007199254740993, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
true	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": true, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$binary":{"base64":"AAAAAAAAQACAAAAAAAAAAQ==","subType":"04"}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$binary": {"base64": "AAAAAAAAQACAAAAAAAAAAQ==", "subType": "04"}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$binary":{"base64":"AP8=","subType":"00"}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$binary": {"base64": "AP8=", "subType": "00"}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$date":"1970-01-02T00:00:00Z"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$date": "1970-01-02T00:00:00Z"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$numberDecimal":"1E-1"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$numberDecimal": "0.10"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$oid":"65a000000000000000000001"}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$oid": "65a000000000000000000001"}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"$timestamp":{"t":1,"i":2}}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"$timestamp": {"i": 2, "t": 1}}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"a":1,"b":2}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"a": 1, "b": 2}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
{"b":2,"a":1}	{"n": 1, "at": {"$date": "2001-09-09T01:46:40Z"}, "_id": {"a": 1, "b": 2}, "long": 9223372036854775807, "bytes": {"$binary": {"base64": "YWJj", "subType": "00"}}, "least": {"$minKey": 1}, "price": {"$numberDecimal": "1.50"}, "whole": 3.0, "nested": {"list": [1, "two", {"three": null}]}, "pattern": {"$regularExpression": {"options": "i", "pattern": "^a"}}}
\.


--
-- Data for Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b" (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Data for Name: mixed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.mixed (_id, doc) FROM stdin;
1	{"n": 1, "_id": 1}
2	{"n": {"not": "a number"}, "_id": 2}
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.notes (_id, doc) FROM stdin;
1	{"_id": 1, "text": "copied"}
2	{"_id": 2, "text": "copied"}
3	{"_id": 3, "text": "copied"}
4	{"_id": 4, "text": "copied"}
5	{"_id": 5, "text": "copied"}
6	{"_id": 6, "text": "copied"}
7	{"_id": 7, "text": "logged"}
\.


--
-- Data for Name: posts; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.posts (_id, doc) FROM stdin;
"a"	{"_id": "a", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"b:c"	{"_id": "b:c", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
"d"	{"_id": "d", "price": {"$numberDecimal": "1.50"}, "nested": {"list": [1, "two", {"three": null}]}}
\.


--
-- Name: _tailrace_leases _tailrace_leases_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_leases
    ADD CONSTRAINT _tailrace_leases_pkey PRIMARY KEY (pipeline);


--
-- Name: _tailrace_state _tailrace_state_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_state
    ADD CONSTRAINT _tailrace_state_pkey PRIMARY KEY (pipeline, key);


--
-- Name: _tailrace_tables _tailrace_tables_name_key; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_tables
    ADD CONSTRAINT _tailrace_tables_name_key UNIQUE (name);


--
-- Name: _tailrace_tables _tailrace_tables_pkey; Type: CONSTRAINT; Schema: _tailrace; Owner: -
--

ALTER TABLE ONLY _tailrace._tailrace_tables
    ADD CONSTRAINT _tailrace_tables_pkey PRIMARY KEY (ns);


--
-- Name: notes _tailrace_key_08c29cd8ea7c; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.notes
    ADD CONSTRAINT _tailrace_key_08c29cd8ea7c PRIMARY KEY (_id);


--
-- Name: posts _tailrace_key_2177655c6353; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.posts
    ADD CONSTRAINT _tailrace_key_2177655c6353 PRIMARY KEY (_id);


--
-- Name: keys _tailrace_key_25bbccb3db8e; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.keys
    ADD CONSTRAINT _tailrace_key_25bbccb3db8e PRIMARY KEY (_id);


--
-- Name: doomed _tailrace_key_657a2189ec56; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.doomed
    ADD CONSTRAINT _tailrace_key_657a2189ec56 PRIMARY KEY (_id);


--
-- Name: expiring _tailrace_key_98dd931ea79a; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.expiring
    ADD CONSTRAINT _tailrace_key_98dd931ea79a PRIMARY KEY (_id);


--
-- Name: mixed _tailrace_key_9db4e07d2f8e; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.mixed
    ADD CONSTRAINT _tailrace_key_9db4e07d2f8e PRIMARY KEY (_id);


--
-- Name: Notes _tailrace_key_9e2f28111201; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."Notes"
    ADD CONSTRAINT _tailrace_key_9e2f28111201 PRIMARY KEY (_id);


--
-- Name: long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b _tailrace_key_f6ff3e17f06e; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop."long_nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn~2c12f52b"
    ADD CONSTRAINT _tailrace_key_f6ff3e17f06e PRIMARY KEY (_id);


--
-- PostgreSQL database dump complete
--


