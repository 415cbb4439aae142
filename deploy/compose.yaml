# docs/deployment.md explains this file. It reads its settings from .env beside it.
name: slant

x-slant: &slant
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: ${EXTRAS:-}
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    SLANT_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    DATABASE_URL: postgres://slant:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/slant
    CELERY_BROKER_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - home:/home/slant # where commands write, so that an upgrade keeps a backup made there

services:
  web:
    <<: *slant
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/healthz", timeout=10)
      interval: 15s
      start_period: 2m

  worker:
    <<: *slant
    command: [slant, worker]
    cpu_shares: 128 # niceness counts only within a container
    depends_on:
      web: # it migrates the database
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    # A failed statement and its details may hold a participant's token.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: slant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=slant]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # jobs are recorded in the database

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  home:
  postgres:
  certificates:
