# Stands in for the golang image, so that the tests need no registry.
FROM scratch AS shell
COPY busybox /bin/busybox
RUN ["/bin/busybox", "--install", "-s", "/bin"]
RUN mkdir -m 1777 /tmp

FROM shell
COPY --from=goroot . /usr/local/go
COPY ca-certificates.crt /etc/ssl/certs/
ENV PATH=/usr/local/go/bin:/bin GOPATH=/go GOCACHE=/gocache GOTOOLCHAIN=local HOME=/tmp
