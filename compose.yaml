# docker compose up --detach; then `docker compose logs web` shows the first start's password.
name: speeddash

x-speeddash: &speeddash
  build: .
  init: true
  restart: unless-stopped
  # SPEEDDASH_USER=1000:1000 and SPEEDDASH_FOLDER=./data keep the studies in a folder of yours.
  user: ${SPEEDDASH_USER:-10001}
  cap_drop: [ALL]
  depends_on: [redis]
  volumes: ["${SPEEDDASH_FOLDER:-data}:/data"]
  environment:
    SPEEDDASH_REDIS_URL: redis://redis:6379/0
    # These come from your shell or from a .env file, if set there.
    SPEEDDASH_PASSWORD:
    SPEEDDASH_URL:
    SPEEDDASH_WORKERS:
    SPEEDDASH_LARGE_FITS:
    SPEEDDASH_QUEUE:
    SPEEDDASH_TIME_LIMIT:
    SPEEDDASH_CACHE_MB:

services:
  web:
    <<: *speeddash
    # For a TLS proxy on this machine. SPEEDDASH_PUBLISH=8050 opens it to the network.
    ports: ["${SPEEDDASH_PUBLISH:-127.0.0.1:8050}:8050"]

  worker:
    <<: *speeddash
    command: [worker]
    healthcheck:
      disable: true

  redis:
    # It carries only calls to workers, which are made again if lost, so it saves nothing.
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  data:
