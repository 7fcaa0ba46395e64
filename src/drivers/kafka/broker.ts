import { isIP } from "node:net";
import { type API, Connection } from "@platformatic/kafka";
import type { HostAndPort, KafkaAddress } from "./address.js";
import { kafkaFailure, Refusal } from "./errors.js";

const LONGEST_CONNECT = 5000;

/** A connection to one broker, which answers one request at a time. It is opened by the first, and never again. */
export class Broker {
  readonly title: string;
  private readonly connection: Connection;
  private opened: Promise<void> | undefined;
  /** A reset socket tells its requests only that it closed. */
  private fault: unknown;

  constructor(
    address: KafkaAddress,
    private readonly place: HostAndPort,
    readonly timeout: number,
  ) {
    const { tls, sasl, title } = address;
    this.title = title;
    this.connection = new Connection("tailrace", {
      connectTimeout: Math.min(timeout, LONGEST_CONNECT),
      requestTimeout: timeout,
      ...(tls && { tls: { secureContext: tls }, tlsServerName: isIP(place.host) === 0 }),
      ...(sasl && { sasl }),
    });
    this.connection.on("error", (error) => {
      this.fault ??= error;
    });
  }

  /** `api` is one of the library's, such as `heartbeatV4.api`. An error code in the answer is thrown as a `Refusal`. */
  async ask<Args extends unknown[], Response>(api: API<Args, Response>, ...args: Args): Promise<Response> {
    try {
      this.opened ??= Promise.resolve(this.connection.connect(this.place.host, this.place.port));
      await this.opened;
      if (this.connection.status === "reauthenticating") await this.connection.ready();
      return await api.async(this.connection, ...args);
    } catch (error) {
      const failure = kafkaFailure(this.fault ?? error, this.title);
      // After a timeout, a late answer would leave the library's reader in the middle of a message.
      if (!(failure instanceof Refusal)) this.close();
      throw failure;
    }
  }

  get isClosed(): boolean {
    return this.connection.socket?.destroyed ?? false;
  }

  /** Requests under way fail. */
  close(): void {
    this.opened ??= Promise.resolve();
    void this.connection.close();
    // The library would wait for a broker that is silent.
    this.connection.socket?.destroy();
  }
}
