package collect_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/laminate-fn/laminate/function/internal/base/collect"
)

func TestCollect(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "collect")
}

var _ = Describe("a slice", func() {
	words := []string{"a", "bb", "c"}
	length := func(word string) int { return len(word) }
	isShort := func(word string) bool { return len(word) == 1 }

	It("keeps its order", func() {
		Expect(collect.Map(words, strings.ToUpper)).To(Equal([]string{"A", "BB", "C"}))
		Expect(collect.Filter(words, isShort)).To(Equal([]string{"a", "c"}))
		Expect(collect.Find(words, isShort)).To(Equal("a"))
		Expect(collect.Group(words, length)).To(Equal(map[int][]string{1: {"a", "c"}, 2: {"bb"}}))
		Expect(collect.Index(words, length)).To(Equal(map[int]string{1: "c", 2: "bb"}))
		Expect(collect.Set(words, length)).To(Equal(map[int]bool{1: true, 2: true}))
		Expect(words).To(Equal([]string{"a", "bb", "c"}))
	})

	It("may be nil", func() {
		Expect(collect.Map(nil, length)).To(Equal([]int{}))
		Expect(collect.Filter(nil, isShort)).To(BeNil())
		Expect(collect.Find(nil, isShort)).To(BeEmpty())
	})
})

var _ = It("makes a map on its first use", func() {
	var lists map[string][]int
	collect.Put(&lists, "a", []int{1})
	collect.Append(&lists, "a", 2)
	Expect(lists).To(Equal(map[string][]int{"a": {1, 2}}))
})
