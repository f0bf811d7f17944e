# All of the image but its two files.
FROM scratch AS base
ARG VERSION=dev
LABEL org.opencontainers.image.title=laminate \
      org.opencontainers.image.description="A KRM function that resolves kustomize overlays" \
      org.opencontainers.image.source=https://github.com/laminate-fn/laminate \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION
# kpt and kustomize run a function as the user named nobody, which /etc/passwd must list.
USER 65534:65534
ENTRYPOINT ["/laminate"]

# `make image` builds this stage, with a binary that it has compiled. It needs no other image.
FROM base AS local
COPY bin/image/passwd /etc/passwd
COPY bin/image/laminate /laminate

FROM --platform=$BUILDPLATFORM golang:1.26 AS compiler
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY function function
COPY docs docs
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath \
    -gcflags=all=-l -gcflags=std= -gcflags=./...= -gcflags=go.yaml.in/...= \
    -ldflags "-s -w -funcalign=16 -X main.version=$VERSION" -o /laminate ./function/cmd/laminate
# COPY keeps the mode, which in a checkout depends on the umask.
RUN chmod 644 function/cmd/laminate/passwd

# `docker build .` builds this one, from source.
FROM base
COPY --from=compiler /src/function/cmd/laminate/passwd /etc/passwd
COPY --from=compiler /laminate /laminate
