/** The driver signs in. All else is done on its socket, since it can neither send nor give bytes that are not text. */
import { connect, type Socket } from "node:net";
import { createConnection, type SslOptions } from "mysql2";
import type { Endpoint } from "./address.js";
import { connectionFailure, type Peer } from "./errors.js";

const CONNECT_TIMEOUT_MS = 5000;
const KEEP_ALIVE_MS = 30_000;
/** These would change `sql_mode`, or the form of packets. */
const FLAGS = ["-IGNORE_SPACE", "-SESSION_TRACK", "-CLIENT_QUERY_ATTRIBUTES"];

function signIn({ host, port, user, password, rsa }: Endpoint, ssl: SslOptions | undefined): Promise<Socket> {
  const stream = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
  // The driver names no host to TLS for an IP address. Node would then check the certificate against "localhost".
  Object.assign(stream, { _host: host });
  return new Promise<Socket>((resolve, reject) => {
    const driver = createConnection({
      ...{ stream, host, port, user, password, ssl, flags: FLAGS, charset: "UTF8MB4_GENERAL_CI" },
      ...{ multipleStatements: true, connectTimeout: CONNECT_TIMEOUT_MS, ...rsa },
      connectAttributes: { program_name: "tailrace" },
    });
    driver.on("error", reject);
    driver.once("connect", () => resolve((driver as unknown as { stream: Socket }).stream.removeAllListeners("data")));
  }).catch((error) => {
    stream.destroy();
    throw error;
  });
}

/** A socket on which the server awaits a command. */
export async function handshake(endpoint: Endpoint, peer: Peer): Promise<Socket> {
  try {
    return await signIn(endpoint, endpoint.tls).catch((error) => {
      if (endpoint.needsTls || error.code !== "HANDSHAKE_NO_SSL_SUPPORT") throw error;
      return signIn(endpoint, undefined);
    });
  } catch (error) {
    throw connectionFailure(error, peer);
  }
}
