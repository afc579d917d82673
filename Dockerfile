# Untested: no container engine was at hand. docs/deployment.md has the steps that were followed without one.
FROM node:22-bookworm-slim AS node

FROM python:3.12-slim-bookworm AS build
# Building the wheel builds the pages.
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
COPY . /source
RUN python -m venv /opt/swarm \
    && /opt/swarm/bin/pip install --no-cache-dir --constraint /source/requirements.txt "/source[scale]"

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -r /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 swarm \
    && install --directory --owner swarm --mode 700 /data /files
COPY --from=build /opt/swarm /opt/swarm
ENV PATH=/opt/swarm/bin:$PATH SWARM_HOME=/data
USER swarm
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["swarm", "serve", "--no-browser", "--host", "0.0.0.0"]
