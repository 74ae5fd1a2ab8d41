FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# The image holds the npm package, so `files` in package.json is the one list of what runs. The lockfile pins the rest.
RUN npm pack --silent \
  && tar -xzf discover-bot-*.tgz \
  && chmod +x package/dist/cli/main.js \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && mv node_modules package/

FROM node:22-bookworm-slim
# Redis is for a container with no REDIS_URL, and for the sandbox.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git openssh-client redis-server \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
COPY --from=build /source/package /app
RUN ln -s /app/dist/cli/main.js /usr/local/bin/discover-bot
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 DISCOVER_DATA_DIR=/data DISCOVER_DOCS_DIR=/data/docs
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["discover-bot"]
CMD ["serve"]
