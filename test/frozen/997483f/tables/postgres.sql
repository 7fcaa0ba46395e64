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
-- Name: children; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.children (
    id integer NOT NULL,
    parent integer
);


--
-- Name: doomed; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.doomed (
    id integer NOT NULL
);


--
-- Name: keyless; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.keyless (
    what text
);


--
-- Name: kinds; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.kinds (
    id numeric(20,0) NOT NULL,
    code bytea NOT NULL,
    day date NOT NULL,
    n integer,
    flag smallint,
    price numeric(20,4),
    ratio double precision,
    latin text,
    size text,
    tags text,
    bits bigint,
    at timestamp without time zone,
    stamp timestamp with time zone,
    span interval,
    doc jsonb,
    bytes bytea
);


--
-- Name: notes; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.notes (
    id integer NOT NULL,
    text text
);


--
-- Name: parents; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.parents (
    id integer NOT NULL
);


--
-- Name: people; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.people (
    name text NOT NULL,
    age bigint,
    mood text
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
default	schema:database:shop	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci"}
default	schema:table:shop.children	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"parent","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]},{"kind":"plain","name":"parent","parts":[{"column":"parent"}],"isImplied":true}],"foreignKeys":[{"name":"children_ibfk_1","parent":"shop.parents","parentColumns":["id"],"onDelete":"cascade","onUpdate":"restrict","columns":["parent"]}]}
default	schema:table:shop.doomed	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.keyless	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"what","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null}],"indexes":[],"foreignKeys":[]}
default	schema:table:shop.kinds	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"bigint","nullable":false,"declared":{"typeName":"BIGINT","sizes":[]},"unsigned":true,"default":"b0"},{"name":"code","type":"varbinary","nullable":false,"declared":{"typeName":"VARBINARY","sizes":[8]},"length":8,"default":"x"},{"name":"day","type":"date","nullable":false,"declared":{"typeName":"DATE","sizes":[]},"default":"s0000-00-00"},{"name":"n","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"default":null},{"name":"flag","type":"tinyint","nullable":true,"declared":{"typeName":"TINYINT","sizes":[1]},"default":null},{"name":"price","type":"decimal","nullable":true,"declared":{"typeName":"DECIMAL","sizes":[20,4]},"length":20,"scale":4,"default":null},{"name":"ratio","type":"double","nullable":true,"declared":{"typeName":"DOUBLE","sizes":[]},"default":null},{"name":"latin","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[10]},"length":10,"charset":"latin1","collation":"latin1_swedish_ci","default":null},{"name":"size","type":"enum","nullable":true,"declared":{"typeName":"ENUM","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["small","large"],"default":null},{"name":"tags","type":"set","nullable":true,"declared":{"typeName":"SET","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["a","b"],"default":null},{"name":"bits","type":"bit","nullable":true,"declared":{"typeName":"BIT","sizes":[9]},"length":9,"default":null},{"name":"at","type":"datetime","nullable":true,"declared":{"typeName":"DATETIME","sizes":[3]},"scale":3,"default":null},{"name":"stamp","type":"timestamp","nullable":true,"declared":{"typeName":"TIMESTAMP","sizes":[]},"scale":0,"default":null},{"name":"span","type":"time","nullable":true,"declared":{"typeName":"TIME","sizes":[]},"scale":0,"default":null},{"name":"doc","type":"json","nullable":true,"declared":{"typeName":"JSON","sizes":[]},"default":null},{"name":"bytes","type":"blob","nullable":true,"declared":{"typeName":"BLOB","sizes":[]},"default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"},{"column":"code"},{"column":"day"}]},{"kind":"plain","name":"by_n","parts":[{"column":"n"}]}],"foreignKeys":[]}
default	schema:table:shop.notes	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"text","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.parents	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:view:shop.recent	{"ns":"shop.recent","writes":[],"reads":["shop.notes"],"functions":[],"procedures":[]}
default	schema:procedure:shop.tidy	{"ns":"shop.tidy","writes":[["shop.keyless","delete"]],"reads":["shop.keyless"],"functions":[],"procedures":[]}
default	schema:trigger:shop.noted	{"ns":"shop.noted","writes":[["shop.keyless","insert"]],"reads":[],"functions":[],"procedures":[],"firedBy":["insert"],"on":"shop.notes"}
default	collection:shop.notes	{"target":"shop.notes","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	collection:shop.doomed	{"target":"shop.doomed","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	collection:shop.children	{"target":"shop.children","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	collection:shop.keyless	{"target":"shop.keyless","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	:owner	0d1ca466-13dc-4a34-9bbe-10687515ff61
default	checkpoint	{"format":1,"holds":"tables","selection":{"include":[],"exclude":[],"rename":[]},"adopts":false,"asOf":1798881774244,"source":"10f41abb-068e-11f2-bbec-02fc00000001","runner":{"host":"recorder","folder":"/proc/self/cwd/state","lane":"b197cb010e2ed196"},"bookmark":{"position":"binlog.000002:589","server":"10f41abb-068e-11f2-bbec-02fc00000001","proof":"20210/1798881772 558 ad0618aa","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-21"}}
default	collection:shop.parents	{"target":"shop.parents","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	collection:shop.people	{"target":"shop.people","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	collection:shop.kinds	{"target":"shop.kinds","readUntil":{"position":"binlog.000001:5776","server":"10f41abb-068e-11f2-bbec-02fc00000001","gtids":"10f41abb-068e-11f2-bbec-02fc00000001:1-18","byGtid":true}}
default	schema:table:shop.people	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"name","type":"varchar","nullable":false,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":"s"},{"name":"age","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"unsigned":true,"default":null},{"name":"mood","type":"enum","nullable":true,"declared":{"typeName":"ENUM","sizes":[],"defaultKind":"constant"},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["calm","cross"],"default":"scalm"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"name"}]}],"foreignKeys":[]}
\.


--
-- Data for Name: _tailrace_tables; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_tables (ns, name) FROM stdin;
shop.children	"shop"."children"
shop.doomed	"shop"."doomed"
shop.keyless	"shop"."keyless"
shop.kinds	"shop"."kinds"
shop.notes	"shop"."notes"
shop.parents	"shop"."parents"
shop.people	"shop"."people"
\.


--
-- Data for Name: children; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.children (id, parent) FROM stdin;
1	1
2	1
3	2
\.


--
-- Data for Name: doomed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.doomed (id) FROM stdin;
1
\.


--
-- Data for Name: keyless; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.keyless (what) FROM stdin;
twin
twin
logged
\.


--
-- Data for Name: kinds; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.kinds (id, code, day, n, flag, price, ratio, latin, size, tags, bits, at, stamp, span, doc, bytes) FROM stdin;
18446744073709551609	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
18446744073709551610	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
18446744073709551611	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
18446744073709551612	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
18446744073709551613	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
18446744073709551614	\\x00ff	2020-02-29	1	1	1234567890123456.7890	0.1	é	large	a,b	257	2020-01-02 03:04:05.678	2020-01-02 03:04:05+00	-12:00:01	{"a": [1, "😀"]}	\\x0001
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.notes (id, text) FROM stdin;
1	copied
2	copied
3	copied
4	copied
5	copied
6	copied
7	logged
\.


--
-- Data for Name: parents; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.parents (id) FROM stdin;
1
2
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.people (name, age, mood) FROM stdin;
b:c	2	calm
é"x	1	calm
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
-- Name: notes _tailrace_key_10d522202585; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.notes
    ADD CONSTRAINT _tailrace_key_10d522202585 PRIMARY KEY (id);


--
-- Name: doomed _tailrace_key_74ffa152b669; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.doomed
    ADD CONSTRAINT _tailrace_key_74ffa152b669 PRIMARY KEY (id);


--
-- Name: parents _tailrace_key_c9becd17f252; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.parents
    ADD CONSTRAINT _tailrace_key_c9becd17f252 PRIMARY KEY (id);


--
-- Name: kinds _tailrace_key_d73d4d665702; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.kinds
    ADD CONSTRAINT _tailrace_key_d73d4d665702 PRIMARY KEY (id, code, day);


--
-- Name: children _tailrace_key_f0aeb0388520; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.children
    ADD CONSTRAINT _tailrace_key_f0aeb0388520 PRIMARY KEY (id);


--
-- Name: people _tailrace_key_ff069a4dde96; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.people
    ADD CONSTRAINT _tailrace_key_ff069a4dde96 PRIMARY KEY (name);


--
-- Name: _tailrace_index_2c838e05fc3b_ca45343822fc; Type: INDEX; Schema: shop; Owner: -
--

CREATE INDEX _tailrace_index_2c838e05fc3b_ca45343822fc ON shop.children USING btree (parent);


--
-- Name: _tailrace_index_7e1bffb5539e_5184f2e8db51; Type: INDEX; Schema: shop; Owner: -
--

CREATE INDEX _tailrace_index_7e1bffb5539e_5184f2e8db51 ON shop.kinds USING btree (n);


--
-- PostgreSQL database dump complete
--


