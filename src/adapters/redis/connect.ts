import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { Refusal } from '../../refusal.js';
import { PREFIX } from './keys.js';

const SOCKET_SCHEME = 'unix://';

type ConnectOptions = Omit<RedisOptions, 'replyMapping'>;

export function socketUrl(path: string): string {
  return SOCKET_SCHEME + path.split('/').map(encodeURIComponent).join('/');
}

/** Hosted servers share an address, and tell their customers apart by this name. An IP address can't be one. */
function tlsFor(url: string): ConnectOptions {
  const { protocol, hostname } = new URL(url);
  const isName = !hostname.startsWith('[') && !isIP(hostname);
  return protocol === 'rediss:' && isName ? { tls: { servername: hostname } } : {};
}

/** A client for `redis://`, `rediss://`, `unix:///path` or a bare socket path. */
export function connectRedis(url: string, options: ConnectOptions = {}): Redis {
  if (url.startsWith('/')) return new Redis({ ...options, path: url });
  if (!url.startsWith(SOCKET_SCHEME)) return new Redis(url, { ...tlsFor(url), ...options });
  const { pathname, searchParams } = new URL(url);
  return new Redis({
    db: Number(searchParams.get('db') ?? 0),
    password: searchParams.get('password') ?? undefined,
    ...options,
    path: decodeURIComponent(pathname),
  });
}

/** For a command that ends: one try, and no reconnecting. The caller disconnects. */
export async function connectOnce(url: string, options: ConnectOptions = {}): Promise<Redis> {
  const redis = connectRedis(url, { ...options, lazyConnect: true, retryStrategy: null });
  // A rejected `connect` says only that the connection closed.
  let cause: Error | undefined;
  redis.on('error', (error: Error) => (cause ??= error));
  await redis.connect().catch((error: Error) => {
    redis.disconnect();
    refuseUnanswered(cause ?? error);
  });
  await refuseCluster(redis).catch((error: unknown) => {
    redis.disconnect();
    throw error;
  });
  return redis;
}

/** Asks for two keys of different slots, which also finds a hosted cluster that poses as one server. */
export async function refuseCluster(redis: Redis): Promise<void> {
  const complaint = await redis.exists(`${PREFIX}a`, `${PREFIX}b`).then(
    () => '',
    ({ message }: Error) => message,
  );
  if (/^(CROSSSLOT|CLUSTERDOWN|MOVED) /.test(complaint)) {
    throw new Refusal(
      "Redis Cluster isn't supported. Point REDIS_URL at a single server, or at a hosted one with cluster mode off.",
    );
  }
}

export function refuseUnanswered({ message, code }: NodeJS.ErrnoException): never {
  if (/CERT|UNABLE_TO_VERIFY/.test(code ?? '')) {
    throw new Refusal(
      `I don't trust Redis's certificate (${message}). Check the host in REDIS_URL. For a private CA, set NODE_EXTRA_CA_CERTS to its file, in the environment and not in .env.`,
    );
  }
  throw new Refusal(
    `Redis didn't answer (${message || 'no connection'}). Start it, fix REDIS_URL, or leave that out to use the embedded server.`,
  );
}
