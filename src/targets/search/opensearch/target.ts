import type { Address, TargetContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { LeaseStore } from "../../../change/lease.js";
import type { Target } from "../../../change/target.js";
import { HttpServer } from "../../../drivers/http.js";
import { connectorLayout } from "../connector/layout.js";
import { ConnectorOpenSearch, indexOf } from "../connector/opensearch.js";
import { plainLayout } from "../layout.js";
import { leaseOn } from "../lease.js";
import { COMMON_OPTIONS, hasConnectorLayout, visibilityOf } from "../options.js";
import { SearchState } from "../state.js";
import { SearchTarget } from "../target.js";
import { OpenSearch } from "./dialect.js";
import { IndexGuard } from "./guard.js";
import { IndexNames } from "./names.js";
import { OpenSearchReader } from "./reader.js";
import { MetaIndex } from "./shelf.js";

const OPTIONS = [...COMMON_OPTIONS, "node", "dates", "twins"];

async function requireEngine(http: HttpServer): Promise<void> {
  const reply = await http.request("GET", "/");
  // A user with rights on its indices alone may not ask.
  if (reply.status === 403 || (reply.status !== 404 && http.read<{ version?: object }>(reply).version)) return;
  const remedy = "Give the server's own address, with no index. Indices are named as namespaces are: see --rename.";
  throw new TailraceError("usage", `${http.title} is neither OpenSearch nor Elasticsearch.`, remedy);
}

function open(http: HttpServer, label: string, context: TargetContext): Target {
  const { name, reporter } = context;
  const visibility = visibilityOf(http, "core");
  const isConnector = hasConnectorLayout(http);
  const state = new SearchState(new MetaIndex(http, name), name, label);
  const names = new IndexNames(state, reporter);
  const dialect = isConnector
    ? new ConnectorOpenSearch(http, state, visibility, reporter)
    : new OpenSearch(http, state, names, visibility, new IndexGuard(state, names, context));
  const layout = isConnector ? connectorLayout("opensearch", http, reporter) : plainLayout(reporter);
  const reader =
    dialect instanceof ConnectorOpenSearch
      ? new OpenSearchReader(http, indexOf, dialect.register)
      : new OpenSearchReader(http, (ns) => names.of(ns));
  return new SearchTarget(http, state, dialect, layout, context, reader);
}

function onNode({ label, resolve }: Address, node: string): Address {
  return { label, resolve: () => resolve().replace(/(:\/\/(?:[^/@]*@)?)[^/?]*/, (_, start: string) => start + node) };
}

/** Each fault ends in a new connection, so a node that fails is left for the next that answers. */
async function onAnyNode<Port>(
  address: Address,
  context: TargetContext,
  use: (http: HttpServer) => Port,
  tried = 0,
): Promise<Port> {
  const http = new HttpServer(address, context, OPTIONS);
  try {
    await requireEngine(http);
    return use(http);
  } catch (error) {
    await http.close();
    const node = http.options.getAll("node")[tried];
    if (!node || !(error instanceof TailraceError) || error.kind !== "transient") throw error;
    return onAnyNode(onNode(address, node), context, use, tried + 1);
  }
}

export function connect(address: Address, context: TargetContext): Promise<Target> {
  return onAnyNode(address, context, (http) => open(http, address.label, context));
}

export function openLease(address: Address, context: TargetContext): Promise<LeaseStore> {
  return onAnyNode(address, context, (http) => leaseOn(new MetaIndex(http, context.name), http));
}
