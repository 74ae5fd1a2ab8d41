/** This machine, as a URL names it. */
export const LOOPBACK = ['localhost', '127.0.0.1', '[::1]', '0.0.0.0', '[::]'];
/** The host, as a container sees it. docker-compose.yml gives it this name on Linux too. */
export const DOCKER_HOST = 'host.docker.internal';
