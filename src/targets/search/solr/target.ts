import type { Address, TargetContext } from "../../../change/context.js";
import { TailraceError } from "../../../change/errors.js";
import type { Target } from "../../../change/target.js";
import { parseDuration } from "../../../change/units.js";
import { HttpServer } from "../../../drivers/http.js";
import { SearchState } from "../state.js";
import { SearchTarget } from "../target.js";
import { Solr, type SolrSettings } from "./dialect.js";
import { SolrSchema } from "./schema.js";
import { ParameterSets } from "./shelf.js";

function settingsOf({ options, title }: HttpServer): SolrSettings {
  const [commit, fields] = [options.get("commit") ?? "1s", options.get("fields") ?? "schema"];
  if (fields !== "schema" && fields !== "all")
    throw new TailraceError("usage", `${title} has an unknown value for fields.`, "Give fields=schema or fields=all.");
  return {
    commit: commit === "each" || commit === "core" ? commit : parseDuration(commit),
    sendsAll: fields === "all",
  };
}

export async function connect(address: Address, context: TargetContext): Promise<Target> {
  const http = new HttpServer(address, context.timeout, ["commit", "fields"]);
  try {
    const dialect = new Solr(http, await SolrSchema.read(http), settingsOf(http), context.reporter);
    const state = new SearchState(new ParameterSets(http, context.name), context.name, address.label);
    return new SearchTarget(http, state, dialect, context);
  } catch (error) {
    await http.close();
    throw error;
  }
}
