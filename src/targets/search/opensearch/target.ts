import type { Address, TargetContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Target } from "../../../change/target.js";
import { HttpServer } from "../../../drivers/http.js";
import { SearchState } from "../state.js";
import { SearchTarget } from "../target.js";
import { OpenSearch } from "./dialect.js";
import { MetaIndex } from "./shelf.js";

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const http = new HttpServer(address, context.timeout, []);
  try {
    const reply = await http.request("GET", "/");
    // A user with rights on its indices alone may not ask.
    if (reply.status !== 403 && (reply.status === 404 || !http.read<{ version?: object }>(reply).version)) {
      const remedy = "Give the server's own address, with no index. Indices are named as namespaces are: see --rename.";
      throw new TailraceError("usage", `${http.title} is neither OpenSearch nor Elasticsearch.`, remedy);
    }
  } catch (error) {
    await http.close();
    throw error;
  }
  const state = new SearchState(new MetaIndex(http, context.name), context.name, address.label);
  return new SearchTarget(http, state, new OpenSearch(http, state, context), context);
}
