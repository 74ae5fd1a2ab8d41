# Put the Slack tokens in .env (see docs/install.md), then: docker compose up --build -d
name: discover-bot

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  # These win over .env, whose addresses and paths are those of the host.
  environment:
    HOST: 0.0.0.0
    PORT: '3000'
    REDIS_URL: redis://redis:6379
    DISCOVER_DATA_DIR: /data
    DISCOVER_DOCS_DIR: /data/docs
    DISCOVER_CONFIG: ${DISCOVER_CONFIG:+/etc/discover.config.json}
  # A model on the host is at this name. Docker Desktop has it already, and Linux needs this line.
  extra_hosts:
    - host.docker.internal:host-gateway
  volumes:
    - data:/data
    # The file that DISCOVER_CONFIG names on the host. Compose has no optional mount, hence /dev/null.
    - type: bind
      source: ${DISCOVER_CONFIG:-/dev/null}
      target: /etc/discover.config.json
      read_only: true
      bind:
        create_host_path: false
  depends_on:
    redis:
      condition: service_healthy

services:
  bot:
    <<: *service
    command: [serve, --role, bot]
    # HTTP mode needs a TLS proxy in front of this port. Socket Mode uses it only for health checks.
    ports:
      - 127.0.0.1:${PORT:-3000}:3000

  worker:
    <<: *service
    command: [serve, --role, worker]

  # Holds every conversation, so it writes each change to disk and evicts nothing. Only the two above reach it.
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, 'yes', --appendfsync, always, --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      timeout: 3s
      retries: 10

volumes:
  data:
  redis:
