package gitops

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("a URL",
	func(remote, url string, same bool) {
		Expect(Clone{Remotes: []string{remote}}.HasRemote(url)).To(Equal(same))
	},
	func(remote, url string, _ bool) string { return url + " against " + remote },
	Entry(nil, "git@example.com:shop/deploy.git", "https://Example.com/Shop/deploy/", true),
	Entry(nil, "ssh://git@example.com:2222/shop/deploy", "https://user:token@example.com/shop/deploy.git", true),
	Entry(nil, "ssh://git@ssh.github.com:443/shop/deploy.git", "https://github.com/shop/deploy", true),
	Entry(nil, "git@ssh.dev.azure.com:v3/org/shop/deploy", "https://org@dev.azure.com/org/shop/_git/deploy", true),
	Entry(nil, "ssh://git@example.com:7999/shop/deploy.git", "https://example.com/scm/shop/deploy.git", true),
	Entry(nil, "/srv/git/deploy.git", "file:///srv/git/deploy", true),
	Entry(nil, "git@example.com:shop/deploy.git", "https://example.com/shop/deploy-old", false),
	Entry(nil, "git@example.com:shop/deploy.git", "https://example.org/shop/deploy", false),
	Entry(nil, "git@example.com:shop/deploy.git", "https://example.com/shop/deploy/inner", false),
	Entry(nil, ".", "", false),
)

var _ = DescribeTable("a revision",
	func(revision string, want Relation) {
		Expect(Clone{Branch: "1.4", Tags: []string{"stable"}}.RelationTo(revision)).To(Equal(want))
	},
	func(revision string, _ Relation) string { return "named " + revision },
	Entry(nil, "", SameBranch),
	Entry(nil, "HEAD", SameBranch),
	Entry(nil, "refs/heads/main", SameBranch),
	Entry(nil, "1.4", SameBranch),
	Entry(nil, "release-2", OtherBranch),
	Entry(nil, "stable", Pinned),
	Entry(nil, "v1.2.0", Pinned),
	Entry(nil, ">=1", Pinned),
	Entry(nil, "0123abc", Pinned),
)
