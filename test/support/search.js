// Real Solr and OpenSearch servers on loopback.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "./mongod-process.js";
import { tempFolder } from "./owned.js";
import { findSearchEngine } from "./programs.js";
import { ServerProcess } from "./server-process.js";
import { until } from "./wait.js";

/** OpenSearch refuses to run as root. */
const NOBODY = 65534;
/** Starts in half the time, and runs slower. The benchmark does without. */
const QUICK_JAVA = "-XX:TieredStopAtLevel=1";

class SearchServer {
  constructor(port, folder, process) {
    Object.assign(this, { port, folder, process, host: `127.0.0.1:${port}` });
  }

  /** The reply's text. A body that is not text is sent as JSON. */
  async text(method, path, body) {
    const response = await fetch(`http://${this.host}${path}`, {
      method,
      headers: { "content-type": "application/json" },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text.slice(0, 1000)}`);
    return text;
  }

  async json(method, path, body) {
    return JSON.parse(await this.text(method, path, body));
  }

  async waitFor(path) {
    const answers = () => this.text("GET", path).catch(() => false);
    await until(answers, `${this.host} to answer`, 120_000);
  }

  async stop() {
    await this.process.kill();
    this.folder.remove();
  }
}

class SolrServer extends SearchServer {
  /** Makes a core with Solr's default configuration and these further fields, and gives its address. */
  async createCore(name, schemaCommands) {
    cpSync(join(this.home, "server/solr/configsets/_default"), this.folder.file("home", name), { recursive: true });
    await this.text("GET", `/solr/admin/cores?action=CREATE&name=${name}`);
    if (schemaCommands) await this.text("POST", `/solr/${name}/schema`, schemaCommands);
    return `solr+http://${this.host}/solr/${name}`;
  }

  /** A core that stores any field, as a list of strings. */
  async createStore(name) {
    const anyField = { name: "*", type: "string", multiValued: true, indexed: false, docValues: false };
    const address = await this.createCore(name, { "add-dynamic-field": anyField });
    await this.text("POST", `/solr/${name}/config`, { "set-user-property": { "update.autoCreateFields": "false" } });
    return address;
  }

  /** After SIGKILL. */
  async restart(core) {
    await this.process.restart();
    await this.waitFor(`/solr/${core}/admin/ping`);
  }
}

async function startSolr() {
  const { home, java } = findSearchEngine("solr");
  const folder = tempFolder("solr");
  const [port, stopPort] = [await freePort(), await freePort()];
  mkdirSync(folder.file("home"));
  const env = {
    ...process.env,
    JAVA_HOME: java,
    SOLR_LOGS_DIR: folder.file("logs"),
    SOLR_PID_DIR: folder.path,
    STOP_PORT: String(stopPort),
    SOLR_OPTS: QUICK_JAVA,
    GC_TUNE: "-XX:+UseSerialGC",
  };
  const where = ["--host", "127.0.0.1", "-p", String(port), "--solr-home", folder.file("home")];
  const server = new ServerProcess({
    program: join(home, "bin/solr"),
    args: ["start", "-f", "--user-managed", "--force", "-m", "512m", ...where],
    logFile: folder.file("solr.log"),
    ready: /Server\s+Started/,
    options: { env },
  });
  await server.start();
  const solr = Object.assign(new SolrServer(port, folder, server), { home });
  await solr.waitFor("/solr/admin/info/system");
  return solr;
}

/** `settings` are the node's own, such as `http.max_content_length`. */
export async function startOpenSearch({ settings = {}, quick = true, heap = "512m" } = {}) {
  const { home, java } = findSearchEngine("opensearch");
  const folder = tempFolder("opensearch");
  const [port, transportPort] = [await freePort(), await freePort()];
  for (const name of ["plugins", "extensions"]) mkdirSync(join(home, name), { recursive: true });
  for (const name of ["logs", "tmp"]) mkdirSync(folder.file(name));
  cpSync(join(home, "config"), folder.file("config"), { recursive: true });
  const javaOptions = folder.file("config/jvm.options");
  writeFileSync(javaOptions, readFileSync(javaOptions, "utf8").replaceAll("=logs/", `=${folder.file("logs")}/`));
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, folder.path]);
  const env = {
    ...process.env,
    OPENSEARCH_JAVA_HOME: java,
    OPENSEARCH_PATH_CONF: folder.file("config"),
    OPENSEARCH_TMPDIR: folder.file("tmp"),
    OPENSEARCH_JAVA_OPTS: `-Xms${heap} -Xmx${heap} ${quick ? QUICK_JAVA : ""}`,
  };
  const all = {
    "discovery.type": "single-node",
    "network.host": "127.0.0.1",
    "http.port": port,
    "transport.port": transportPort,
    "cluster.routing.allocation.disk.threshold_enabled": false,
    "path.data": folder.file("data"),
    "path.logs": folder.file("logs"),
    ...settings,
  };
  const server = new ServerProcess({
    program: join(home, "bin/opensearch"),
    args: Object.entries(all).map(([name, value]) => `-E${name}=${value}`),
    logFile: folder.file("opensearch.log"),
    ready: /recovered \[\d+\] indices/,
    options: { env, cwd: folder.path, ...owner },
  });
  await server.start();
  const openSearch = Object.assign(new SearchServer(port, folder, server), {
    uri: `opensearch+http://127.0.0.1:${port}`,
  });
  await openSearch.waitFor("/_cluster/health?wait_for_status=yellow");
  return openSearch;
}

/** Solr, ready for documents of any shape in its core `store`. */
export async function startSolrStore() {
  const solr = await startSolr();
  solr.uri = await solr.createStore("store");
  return solr;
}

/** OpenSearch, ready for documents of any shape under any name but `typed…`. */
export async function startOpenSearchStore(options) {
  const opensearch = await startOpenSearch(options);
  const settings = { number_of_replicas: 0 };
  const template = (index_patterns, priority, mappings) => ({
    index_patterns,
    priority,
    template: { settings, mappings },
  });
  await opensearch.text("PUT", "/_index_template/any", template(["*"], 1, { enabled: false }));
  await opensearch.text("PUT", "/_index_template/typed", template(["typed*"], 2, {}));
  return opensearch;
}

export async function startSearchEngines(openSearchOptions) {
  const [solr, opensearch] = await Promise.all([startSolrStore(), startOpenSearchStore(openSearchOptions)]);
  return { solr, opensearch };
}
