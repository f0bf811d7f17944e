package helm

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("two drawings of a text give a steady one",
	func(first, second, expected string) { Expect(steadyText(first, second)).To(Equal(expected)) },
	Entry("for a word", "draw-aB3xY", "draw-aB9zY", "draw-(random)"),
	Entry("that keeps the rest of a URL",
		"pg://app:k3J+a/x=@db:5432", "pg://app:Zq81bbc=@db:5432", "pg://app:(random)@db:5432"),
	Entry("for a number of any length", "7 3 * * *", "41 3 * * *", "(random) 3 * * *"),
	Entry("that keeps the rest of a path", "/var/job_aB3x/v1/a", "/var/job_Zq81/v1/a", "/var/job_(random)/v1/a"),
	Entry("for one letter", "web-a", "web-b", "web-(random)"),
	Entry("for a time, whichever parts differ",
		"at 2031-01-01T10:00:00-12:00.", "at 2031-01-02T11:00:01+13:00.", "at (random)."),
	Entry("for a certificate",
		"-----BEGIN A-----\nMII\nab\n-----END A-----", "-----BEGIN A-----\nMII\ncd\ne\n-----END A-----",
		"(random)A-----"),
	Entry("by lines, if punctuation is drawn",
		"user: app\nkey: a;b c\n", "user: app\nkey: #xy!!\n", "user: app\n(random)\n"),
)

var _ = DescribeTable("a template may depend on chance",
	func(text string, expected chance) {
		Expect(chartFiles{"templates/a.yaml": []byte(text)}.chance()).To(Equal(expected))
	},
	Entry("by a random word", "{{- 12\n | randAlphaNum }}", chance{random: true}),
	Entry("by a certificate", `{{ $ca := genCA "ca" 1 }}`, chance{random: true}),
	Entry("by the clock", "{{ now | unixEpoch }}", chance{clock: true}),
	Entry("but not by its text", "{{ .Values.known }} is now uuidv4", chance{}),
)
