//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

var _ = Describe("the process", func() {
	var sh *shell
	BeforeEach(func() { sh = newShell() })

	It("links nothing of kustomize's engine", func() {
		listed, err := exec.Command("go", "list", "-deps", ".").Output()
		Expect(err).NotTo(HaveOccurred())
		builders := `kustomize/api/(krusty|resmap|(internal/)?builtins)`
		Expect(string(listed)).To(And(ContainSubstring("internal/engine"), Not(MatchRegexp(builders))))
	})

	DescribeTable("says so and fails when its output is a closed pipe",
		func(args, context string) {
			Expect(os.CopyFS(sh.dir, os.DirFS(top+"/testdata/example"))).To(Succeed())
			Expect(sh.streamsApart("laminate pack base > list.yaml")).To(BeEmpty())
			reader, writer, err := os.Pipe()
			Expect(err).NotTo(HaveOccurred())
			Expect(reader.Close()).To(Succeed())
			DeferCleanup(writer.Close)

			var stderr strings.Builder
			cmd := sh.command("exec laminate " + args)
			cmd.Stdout, cmd.Stderr = writer, &stderr
			Expect(cmd.Run()).To(MatchError("exit status 1"))
			Expect(stderr.String()).To(Equal("laminate: " + context + "write /dev/stdout: broken pipe\n"))
		},
		Entry(nil, "build base", ""),
		Entry(nil, "pack base", ""),
		Entry(nil, "< list.yaml", "cannot write the ResourceList: "),
		Entry(nil, "check", ""),
		Entry(nil, "explain base Service/web", ""),
		Entry(nil, "diff base overlays/prod", ""),
	)

	It("asks no server for anything with --offline", func() {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			fmt.Fprint(w, "{apiVersion: v1, kind: Namespace, metadata: {name: served}}")
		}))
		DeferCleanup(server.Close)
		sh.write("kustomization.yaml", []byte("resources:\n- "+server.URL+"/namespace.yaml"))

		Expect(sh.streamsApart("laminate build --offline")).To(And(HavePrefix("[stderr]\nerror[not-enabled]"), HaveSuffix("[exit 1]\n")))
		Expect(requests.Load()).To(BeZero())
		Expect(sh.streamsApart("laminate build")).To(HaveSuffix("name: served\n"))
	})

	DescribeTable("stops its plugin and leaves the old output on a signal", func(sent syscall.Signal) {
		// A child inherits an ignored signal, as under nohup, but not one that has a handler.
		handled := make(chan os.Signal, 1)
		signal.Notify(handled, sent)
		defer signal.Stop(handled)

		sh.write("out.yaml", []byte("old"))
		sh.write("kustomization.yaml", []byte("generators: [config.yaml]"))
		sh.write("config.yaml", []byte(`{apiVersion: example.com/v1, kind: Wait, metadata: {name: wait,
			annotations: {config.kubernetes.io/function: "exec: {path: ./wait.sh}"}}}`))
		sh.write("wait.sh", []byte("#!/bin/sh\necho $$ > draft && mv draft pid\nexec sleep 100\n"))

		session, err := gexec.Start(sh.command("chmod +x wait.sh; exec laminate build --enable-alpha-plugins --enable-exec -o out.yaml"), nil, nil)
		Expect(err).NotTo(HaveOccurred())
		var pid []byte
		Eventually(func() error { pid, err = os.ReadFile(filepath.Join(sh.dir, "pid")); return err }, "1m").Should(Succeed())

		Eventually(session.Signal(sent), "1m").Should(gexec.Exit(130))
		Expect(string(session.Err.Contents())).To(Equal("laminate: interrupted\n"))
		Expect(os.ReadFile(filepath.Join(sh.dir, "out.yaml"))).To(BeEquivalentTo("old"))
		plugin, err := strconv.Atoi(strings.TrimSpace(string(pid)))
		Expect(err).NotTo(HaveOccurred())
		Expect(syscall.Kill(plugin, 0)).To(MatchError(syscall.ESRCH))
	}, Entry("SIGINT", syscall.SIGINT), Entry("SIGTERM", syscall.SIGTERM), Entry("SIGHUP", syscall.SIGHUP))

	It("goes on after SIGHUP under nohup", func() {
		sh.write("kustomization.yaml", []byte("resources: [pipe]"))
		// Opening the pipe waits until laminate reads it, which is after it has set up its signals.
		Expect(sh.streamsApart(`mkfifo pipe; trap '' HUP; laminate build & ` +
			`{ kill -HUP $!; echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'; } > pipe; wait $!`)).To(HaveSuffix("name: a\n"))
	})
})
