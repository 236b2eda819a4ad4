ARG BUILDER=docker.io/library/golang:1.27

FROM --platform=$BUILDPLATFORM ${BUILDER} AS build
WORKDIR /src
COPY go.mod go.sum main.go ./
COPY schema schema
COPY fn fn
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false \
      -ldflags "-s -w -X github.com/release-fn/release-fn/fn/cli.version=$VERSION" -o /image/usr/local/bin/release-fn .
# kustomize and kpt both pass --user nobody, which must resolve by name.
RUN mkdir -p /image/etc/ssl/certs /image/work && mkdir -m 1777 /image/tmp \
 && cp /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ \
 && echo 'nobody:x:65534:65534:nobody:/nonexistent:/sbin/nologin' > /image/etc/passwd \
 && echo 'nobody:x:65534:' > /image/etc/group

FROM scratch
COPY --from=build /image /
# In a container, the host decides whether there is a network.
ENV RELEASE_FN_ALLOW_NETWORK=true
USER 65534:65534
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/release-fn"]
