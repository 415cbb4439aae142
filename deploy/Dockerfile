FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/slant UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
# Such as "--extra aspects".
ARG EXTRAS=""
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project $EXTRAS
COPY . .
RUN uv sync --frozen --no-dev --no-editable $EXTRAS

FROM python:3.11-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 slant \
    && install -d -o slant -m 700 /data
COPY --from=build /opt/slant /opt/slant
ENV PATH=/opt/slant/bin:$PATH SLANT_DATA_DIR=/data
USER slant
WORKDIR /home/slant
VOLUME /data
EXPOSE 8000
CMD ["slant", "serve", "--host", "0.0.0.0"]
