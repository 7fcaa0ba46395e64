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
-- Name: bulk; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.bulk (
    id integer NOT NULL,
    pad text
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
-- Name: users; Type: TABLE; Schema: shop; Owner: -
--

CREATE TABLE shop.users (
    id integer NOT NULL,
    status text,
    email text,
    phone text,
    password text,
    town text,
    age integer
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
default	:owner	9f2b5f43-be4f-4cfc-9abf-ab3c29f8f115
default	schema:database:shop	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci"}
default	schema:table:shop.bulk	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"pad","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[60]},"length":60,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.children	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"parent","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]},{"kind":"plain","name":"parent","parts":[{"column":"parent"}],"isImplied":true}],"foreignKeys":[{"name":"children_ibfk_1","parent":"shop.parents","parentColumns":["id"],"onDelete":"cascade","onUpdate":"restrict","columns":["parent"]}]}
default	schema:table:shop.doomed	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.keyless	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"what","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null}],"indexes":[],"foreignKeys":[]}
default	schema:table:shop.kinds	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"bigint","nullable":false,"declared":{"typeName":"BIGINT","sizes":[]},"unsigned":true,"default":"b0"},{"name":"code","type":"varbinary","nullable":false,"declared":{"typeName":"VARBINARY","sizes":[8]},"length":8,"default":"x"},{"name":"day","type":"date","nullable":false,"declared":{"typeName":"DATE","sizes":[]},"default":"s0000-00-00"},{"name":"n","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"default":null},{"name":"flag","type":"tinyint","nullable":true,"declared":{"typeName":"TINYINT","sizes":[1]},"default":null},{"name":"price","type":"decimal","nullable":true,"declared":{"typeName":"DECIMAL","sizes":[20,4]},"length":20,"scale":4,"default":null},{"name":"ratio","type":"double","nullable":true,"declared":{"typeName":"DOUBLE","sizes":[]},"default":null},{"name":"latin","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[10]},"length":10,"charset":"latin1","collation":"latin1_swedish_ci","default":null},{"name":"size","type":"enum","nullable":true,"declared":{"typeName":"ENUM","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["small","large"],"default":null},{"name":"tags","type":"set","nullable":true,"declared":{"typeName":"SET","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["a","b"],"default":null},{"name":"bits","type":"bit","nullable":true,"declared":{"typeName":"BIT","sizes":[9]},"length":9,"default":null},{"name":"at","type":"datetime","nullable":true,"declared":{"typeName":"DATETIME","sizes":[3]},"scale":3,"default":null},{"name":"stamp","type":"timestamp","nullable":true,"declared":{"typeName":"TIMESTAMP","sizes":[]},"scale":0,"default":null},{"name":"span","type":"time","nullable":true,"declared":{"typeName":"TIME","sizes":[]},"scale":0,"default":null},{"name":"doc","type":"json","nullable":true,"declared":{"typeName":"JSON","sizes":[]},"default":null},{"name":"bytes","type":"blob","nullable":true,"declared":{"typeName":"BLOB","sizes":[]},"default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"},{"column":"code"},{"column":"day"}]},{"kind":"plain","name":"by_n","parts":[{"column":"n"}]}],"foreignKeys":[]}
default	schema:table:shop.notes	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"text","type":"varchar","nullable":true,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.parents	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:table:shop.people	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"name","type":"varchar","nullable":false,"declared":{"typeName":"VARCHAR","sizes":[20]},"length":20,"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":"s"},{"name":"age","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"unsigned":true,"default":null},{"name":"mood","type":"enum","nullable":true,"declared":{"typeName":"ENUM","sizes":[],"defaultKind":"constant"},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","members":["calm","cross"],"default":"scalm"}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"name"}]}],"foreignKeys":[]}
default	schema:table:shop.users	{"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","engine":"innodb","columns":[{"name":"id","type":"int","nullable":false,"declared":{"typeName":"INT","sizes":[]},"default":"n0"},{"name":"status","type":"text","nullable":true,"declared":{"typeName":"TEXT","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null},{"name":"email","type":"text","nullable":true,"declared":{"typeName":"TEXT","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null},{"name":"phone","type":"text","nullable":true,"declared":{"typeName":"TEXT","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null},{"name":"password","type":"text","nullable":true,"declared":{"typeName":"TEXT","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null},{"name":"town","type":"text","nullable":true,"declared":{"typeName":"TEXT","sizes":[]},"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","default":null},{"name":"age","type":"int","nullable":true,"declared":{"typeName":"INT","sizes":[]},"default":null}],"indexes":[{"kind":"primary","name":"PRIMARY","parts":[{"column":"id"}]}],"foreignKeys":[]}
default	schema:view:shop.recent	{"ns":"shop.recent","writes":[],"reads":["shop.notes"],"functions":[],"procedures":[]}
default	schema:procedure:shop.tidy	{"ns":"shop.tidy","writes":[["shop.keyless","delete"]],"reads":["shop.keyless"],"functions":[],"procedures":[]}
default	schema:trigger:shop.noted	{"ns":"shop.noted","writes":[["shop.keyless","insert"]],"reads":[],"functions":[],"procedures":[],"firedBy":["insert"],"on":"shop.notes"}
default	collection:shop.children	{"target":"shop.children","copy":{"ranges":["{}"],"copied":0,"estimated":3}}
default	collection:shop.bulk	{"target":"shop.bulk","copy":{"ranges":["{\\"after\\":[\\"3634\\"]}"],"copied":64,"estimated":0}}
default	collection:shop.doomed	{"target":"shop.doomed","copy":{"ranges":["{}"],"copied":0,"estimated":0}}
default	collection:shop.keyless	{"target":"shop.keyless","copy":{"ranges":["{}"],"copied":0,"estimated":0}}
default	collection:shop.kinds	{"target":"shop.kinds","copy":{"ranges":["{}"],"copied":0,"estimated":6}}
default	collection:shop.notes	{"target":"shop.notes","copy":{"ranges":["{}"],"copied":0,"estimated":6}}
default	collection:shop.parents	{"target":"shop.parents","copy":{"ranges":["{}"],"copied":0,"estimated":2}}
default	collection:shop.people	{"target":"shop.people","copy":{"ranges":["{}"],"copied":0,"estimated":2}}
default	collection:shop.users	{"target":"shop.users","copy":{"ranges":["{}"],"copied":0,"estimated":0}}
default	checkpoint	{"format":1,"holds":"tables","selection":{"include":[],"exclude":[],"rename":[]},"adopts":false,"asOf":1798881794815,"source":"1ebb9dba-068e-11f2-ab4a-02fc00000001","runner":{"host":"recorder","folder":"/proc/self/cwd/state","lane":"b197cb010e2ed196"},"copying":"first","bookmark":{"position":"binlog.000002:589","server":"1ebb9dba-068e-11f2-ab4a-02fc00000001","gtids":"1ebb9dba-068e-11f2-ab4a-02fc00000001:1-25","byGtid":true,"proof":"22335/1798881788"}}
\.


--
-- Data for Name: _tailrace_tables; Type: TABLE DATA; Schema: _tailrace; Owner: -
--

COPY _tailrace._tailrace_tables (ns, name) FROM stdin;
shop.bulk	"shop"."bulk"
shop.children	"shop"."children"
shop.doomed	"shop"."doomed"
shop.keyless	"shop"."keyless"
shop.kinds	"shop"."kinds"
shop.notes	"shop"."notes"
shop.parents	"shop"."parents"
shop.people	"shop"."people"
shop.users	"shop"."users"
\.


--
-- Data for Name: bulk; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.bulk (id, pad) FROM stdin;
1	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
2	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
3	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
4	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
5	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
6	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
7	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
8	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
9	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
10	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
11	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
12	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
13	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
14	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
15	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
16	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
17	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
18	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
19	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
20	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
21	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
22	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
23	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
24	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
25	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
26	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
27	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
28	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
29	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
30	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
31	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
32	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
33	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
34	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
35	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
36	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
37	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
38	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
39	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
40	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
41	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
42	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
43	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
44	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
45	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
46	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
47	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
48	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
49	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
50	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
51	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
52	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
53	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
54	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
55	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
56	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
57	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
58	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
59	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
60	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
61	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
62	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
63	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
64	pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp
\.


--
-- Data for Name: children; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.children (id, parent) FROM stdin;
\.


--
-- Data for Name: doomed; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.doomed (id) FROM stdin;
\.


--
-- Data for Name: keyless; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.keyless (what) FROM stdin;
\.


--
-- Data for Name: kinds; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.kinds (id, code, day, n, flag, price, ratio, latin, size, tags, bits, at, stamp, span, doc, bytes) FROM stdin;
\.


--
-- Data for Name: notes; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.notes (id, text) FROM stdin;
\.


--
-- Data for Name: parents; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.parents (id) FROM stdin;
\.


--
-- Data for Name: people; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.people (name, age, mood) FROM stdin;
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: shop; Owner: -
--

COPY shop.users (id, status, email, phone, password, town, age) FROM stdin;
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
-- Name: people _tailrace_key_1279e6fc034f; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.people
    ADD CONSTRAINT _tailrace_key_1279e6fc034f PRIMARY KEY (name);


--
-- Name: bulk _tailrace_key_38b2b371716c; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.bulk
    ADD CONSTRAINT _tailrace_key_38b2b371716c PRIMARY KEY (id);


--
-- Name: users _tailrace_key_497337c3b828; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.users
    ADD CONSTRAINT _tailrace_key_497337c3b828 PRIMARY KEY (id);


--
-- Name: doomed _tailrace_key_4b0d38b74f9d; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.doomed
    ADD CONSTRAINT _tailrace_key_4b0d38b74f9d PRIMARY KEY (id);


--
-- Name: parents _tailrace_key_5d19a717fd13; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.parents
    ADD CONSTRAINT _tailrace_key_5d19a717fd13 PRIMARY KEY (id);


--
-- Name: kinds _tailrace_key_96ae7d66f72b; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.kinds
    ADD CONSTRAINT _tailrace_key_96ae7d66f72b PRIMARY KEY (id, code, day);


--
-- Name: notes _tailrace_key_a2bd9eef4a06; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.notes
    ADD CONSTRAINT _tailrace_key_a2bd9eef4a06 PRIMARY KEY (id);


--
-- Name: children _tailrace_key_a8b440e82dda; Type: CONSTRAINT; Schema: shop; Owner: -
--

ALTER TABLE ONLY shop.children
    ADD CONSTRAINT _tailrace_key_a8b440e82dda PRIMARY KEY (id);


--
-- PostgreSQL database dump complete
--


