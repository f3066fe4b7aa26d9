FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY assets assets
COPY speeddash speeddash
RUN python -m venv --without-pip /opt/speeddash \
 && python -m pip --python /opt/speeddash/bin/python install --no-cache-dir -c constraints.txt ".[celery]" \
 && cd /opt/speeddash/lib/python*/site-packages \
 && find numba pandas scipy -type d -name tests -prune -exec rm -r {} +

FROM python:3.11-slim
# Any user id may run it. The folders that it makes in /data are private to that user.
RUN useradd --uid 10001 speeddash \
 && install -d -m 1777 /data /var/cache/speeddash
COPY --from=build /opt/speeddash /opt/speeddash
USER 10001
WORKDIR /data
ENV PATH=/opt/speeddash/bin:$PATH \
    HOME=/var/cache/speeddash \
    MPLCONFIGDIR=/var/cache/speeddash/matplotlib \
    NUMBA_CACHE_DIR=/var/cache/speeddash/numba \
    SPEEDDASH_DATA_DIR=/data \
    SPEEDDASH_HOST=0.0.0.0

# Compiled for the processor that builds the image. On another kind, the first start compiles again.
RUN python -c "import matplotlib.font_manager; from speeddash.review.analysis import warm_up; warm_up()" \
 && chmod -R a+rwX /var/cache/speeddash/*

VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('SPEEDDASH_PORT', 8050))); c.request('GET', '/health'); assert c.getresponse().status == 200"]
ENTRYPOINT ["speeddash"]
CMD ["serve", "--no-browser"]
