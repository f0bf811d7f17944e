# `docker build .` compiles the binary. `make image` sets BINARY=local to take one that it has
# compiled already, which needs no base image.
ARG BINARY=compiled

FROM --platform=$BUILDPLATFORM golang:1.26 AS compiled
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY function function
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /laminate ./function/cmd/laminate

FROM scratch AS local
COPY bin/image/laminate /laminate

FROM $BINARY AS binary

FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title=laminate \
      org.opencontainers.image.description="A KRM function that resolves kustomize overlays" \
      org.opencontainers.image.source=https://github.com/laminate-fn/laminate \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION
# kpt and kustomize run a function as the user named nobody.
COPY function/cmd/laminate/passwd /etc/passwd
COPY --from=binary /laminate /laminate
USER 65534:65534
ENTRYPOINT ["/laminate"]
