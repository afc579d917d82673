# Untested: no container engine was at hand. See docs/deployment.md.
x-swarm: &swarm
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 35s # Longer than SWARM_DRAIN_SECONDS.
  env_file: .env
  environment:
    SWARM_DATABASE_URL: postgresql://swarm:${POSTGRES_PASSWORD:?Set it in .env}@postgres/swarm
    SWARM_REDIS_URL: redis://redis
    SWARM_SECRET_KEY: ${SWARM_SECRET_KEY:?Set it in .env}
    SWARM_FILES: /files
  volumes:
    - files:/files
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *swarm
    command: swarm serve --no-worker --no-browser --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000 # For a proxy on this machine, and nobody else.
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *swarm
    command: swarm worker
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: swarm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username swarm
      interval: 2s
      retries: 30

  redis:
    image: redis:7.0
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds nothing that must last.
    healthcheck:
      test: redis-cli ping
      interval: 2s

volumes:
  database:
  files:
