FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/deskwren UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies have a layer of their own, which outlasts changes to the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-default-groups --no-install-project
COPY . .
RUN uv sync --locked --no-default-groups --no-editable

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data deskwren \
    && install -d -o deskwren -g deskwren -m 700 /data
COPY --from=build /opt/deskwren /opt/deskwren
# TIKTOKEN_CACHE_DIR is a folder, and no token.
# hadolint ignore=DL3064
ENV PATH=/opt/deskwren/bin:$PATH PYTHONUNBUFFERED=1 TIKTOKEN_CACHE_DIR=/data/tiktoken DESKWREN_HEALTH_PORT=8080
USER 10001:10001
# The default database and the .env that `init` writes are in the working folder, and so on the volume.
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", \
    "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['DESKWREN_HEALTH_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["deskwren"]
CMD ["run"]
