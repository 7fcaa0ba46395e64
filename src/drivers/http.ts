import { Pool } from "undici";
import type { Address, TargetContext } from "../change/context.js";
import { messageOf, TailraceError } from "../change/errors.js";
import { readPem } from "./small-file.js";

const OWN_OPTIONS = ["ca", "apiKey"];
const NETWORK_FAULT =
  /^(UND_ERR_(?!INVALID)|ECONN|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|EAI_AGAIN|ENOTFOUND)/;
const SHOWN_REPLY = 500;

export interface Reply {
  status: number;
  text: string;
}

function parse(address: Address): URL {
  const text = address.resolve().replace(/^\w+\+/, "");
  // In an API key or a path, a plus sign is itself.
  const url = URL.parse(text.replace(/\?.*/s, (options) => options.replaceAll("+", "%2B")));
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new TailraceError("usage", `${address.label} is not a valid address.`, "Check its host and its port.");
}

function unescaped(credentials: string): string {
  try {
    return decodeURIComponent(credentials);
  } catch {
    throw new TailraceError("usage", "An address has a user name or password that is not UTF-8.", "Write % as %25.");
  }
}

function authorization({ username, password, searchParams }: URL): { authorization?: string } {
  const apiKey = searchParams.get("apiKey");
  if (apiKey && !/^[!-~]+$/.test(apiKey))
    throw new TailraceError("usage", "The apiKey holds a character that no key has.", "Give the key's encoded form.");
  if (apiKey) return { authorization: `ApiKey ${apiKey}` };
  const credentials = Buffer.from(unescaped(`${username}:${password}`));
  return username ? { authorization: `Basic ${credentials.toString("base64")}` } : {};
}

/** A server that speaks JSON over HTTP, at an address such as `solr+https://user:password@host/path?ca=FILE`. */
export class HttpServer {
  readonly title: string;
  readonly options: URLSearchParams;
  /** With no slash at its end. */
  readonly path: string;
  private readonly pool: Pool;
  private readonly fence: TargetContext["fence"];
  private readonly headers: Record<string, string>;

  /** `options` are those that the caller reads from the address. */
  constructor(address: Address, { timeout, fence }: Pick<TargetContext, "timeout" | "fence">, options: string[]) {
    this.fence = fence;
    const url = parse(address);
    const known = [...options, ...OWN_OPTIONS];
    this.title = `The target ${address.label}`;
    this.options = url.searchParams;
    this.path = url.pathname.replace(/(?<!\/)\/+$/, "");
    // It is not named, since a key that lost its `apiKey=` would be.
    if ([...url.searchParams.keys()].some((name) => !known.includes(name)))
      throw new TailraceError("usage", `${this.title} has an unknown option.`, `Its options are ${known.join(", ")}.`);
    const ca = url.searchParams.get("ca");
    this.headers = { accept: "application/json", ...authorization(url) };
    this.pool = new Pool(url.origin, {
      connect: { timeout: Math.min(timeout, 5000), ...(ca && { ca: readPem(ca) }) },
      headersTimeout: timeout,
      bodyTimeout: timeout,
    });
  }

  request(method: string, path: string, body?: string | Buffer, type = "application/json"): Promise<Reply> {
    const send = (): Promise<Reply> => this.send(method, path, body, type);
    return this.fence && method !== "GET" && method !== "HEAD" ? this.fence(send) : send();
  }

  private async send(method: string, path: string, body: string | Buffer | undefined, type: string): Promise<Reply> {
    const headers = body === undefined ? this.headers : { ...this.headers, "content-type": type };
    try {
      const response = await this.pool.request({ method, path: this.path + path, headers, body: body ?? null });
      return { status: response.statusCode, text: await response.body.text() };
    } catch (error) {
      throw this.networkFailure(error);
    }
  }

  /** The body of a reply that tells of success. Any other is thrown. */
  read<Body>(reply: Reply): Body {
    if (reply.status >= 300) throw this.failure(reply.status, reasonOf(reply));
    try {
      return JSON.parse(reply.text);
    } catch {
      throw new TailraceError("usage", `${this.title} does not answer in JSON.`, "Check the address's port and path.");
    }
  }

  async json<Body>(method: string, path: string, body?: object): Promise<Body> {
    return this.read(await this.request(method, path, body && JSON.stringify(body)));
  }

  /** The same, with nothing for what is not there. */
  async find<Body>(method: string, path: string): Promise<Body | undefined> {
    const reply = await this.request(method, path);
    return reply.status === 404 ? undefined : this.read(reply);
  }

  /** For a whole request, or for one item of it. */
  failure(status: number, reason: string): TailraceError {
    const message = `${this.title} answered ${status}: ${reason}.`;
    if (status === 401) return new TailraceError("usage", message, "Check the user name and password, or the apiKey.");
    if (status === 403)
      return new TailraceError("usage", message, "Grant the user what that names, or lift the block on the index.");
    if (status === 408 || status === 429 || status >= 500)
      return new TailraceError("transient", message, "Check the server's health and its own log.");
    if (status === 404 || status < 400) return new TailraceError("usage", message, "Check the address's path.");
    return new TailraceError("stopped", message, "Mend that in the target, then run the same command again.");
  }

  private networkFailure(error: unknown): TailraceError {
    const { code = "" } = error as NodeJS.ErrnoException;
    const message = `${this.title} cannot be reached: ${messageOf(error).trim() || code}.`;
    return NETWORK_FAULT.test(code)
      ? new TailraceError("transient", message, "Check the address, http or https, and that the server is running.")
      : new TailraceError("usage", message, "Check http or https. For a private CA, end the address with ?ca=FILE.");
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

/** What an error reply says, in Solr's form, in OpenSearch's, or as a proxy's page. */
export function reasonOf({ text }: Reply): string {
  try {
    const { error } = JSON.parse(text);
    return String(error.msg ?? error.reason ?? error).slice(0, SHOWN_REPLY);
  } catch {
    const words = text.slice(0, 4 * SHOWN_REPLY).replace(/<[^>]*>/g, " ");
    return words.replace(/\s+/g, " ").trim().slice(0, SHOWN_REPLY) || "it gave no reason";
  }
}
