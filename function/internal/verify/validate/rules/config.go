package rules

import (
	"encoding/base64"
	"encoding/json"

	"github.com/laminate-fn/laminate/function/internal/verify/validate/builtin"
)

func configRules() builtin.Rules {
	return builtin.Rules{"core/v1.ConfigMap": configMap, "core/v1.Secret": secret}
}

// entry is a value of a ConfigMap or Secret, as the server stores it.
type entry struct {
	field   *value
	content string
}

// entriesOf merges an encoded map and a plain one, whose values win.
func entriesOf(encoded, plain *value) map[string]entry {
	entries := map[string]entry{}
	for field := range encoded.Fields() {
		dataKey.checkKey(field)
		content, _ := base64.StdEncoding.DecodeString(field.Text()) // only a placeholder fails here
		entries[field.Key] = entry{field, string(content)}
	}
	for field := range plain.Fields() {
		dataKey.checkKey(field)
		entries[field.Key] = entry{field, field.Text()}
	}
	return entries
}

// withinSizeLimit reports too much data at the largest entry.
func withinSizeLimit(entries map[string]entry) {
	var largest entry
	size := 0
	for key, e := range entries {
		size += len(e.content)
		if largest.field == nil || len(e.content) > len(largest.content) || len(e.content) == len(largest.content) && key < largest.field.Key {
			largest = e
		}
	}
	if size > 1<<20 {
		// On the map, since a large file that holds a ${variable} somewhere is still too large.
		finding := largest.field.Parent.RejectField("must hold at most 1 MiB")
		finding.Related, finding.Suggestion = []*value{largest.field}, "the largest entry is "+largest.field.Key
	}
}

func configMap(v *value) {
	binary := v.Get("binaryData")
	entries := entriesOf(binary, v.Get("data"))
	withinSizeLimit(entries)
	for field := range binary.Fields() {
		if winner := entries[field.Key].field; winner.Parent.Key == "data" {
			field.RejectField("has the key of an entry of data").Related = []*value{winner}
		}
	}
}

func secret(v *value) {
	data, plain, kind := v.Get("data"), v.Get("stringData"), v.Get("type")
	entries := entriesOf(data, plain)
	withinSizeLimit(entries)
	if v.IsPlaceholder(data.Text() + plain.Text()) {
		return
	}
	reason := "the type is " + kind.Text()
	needs := func(keys ...string) {
		for _, key := range keys {
			if entries[key].field == nil {
				data.Get(key).Missing(reason).Because(kind).Related = []*value{plain}
			}
		}
	}
	switch kind.Text() {
	case "kubernetes.io/service-account-token":
		v.Get("metadata", "annotations", "kubernetes.io/service-account.name").Require(reason).Because(kind)
	case "kubernetes.io/dockercfg":
		needs(".dockercfg")
		jsonObject(entries[".dockercfg"])
	case "kubernetes.io/dockerconfigjson":
		needs(".dockerconfigjson")
		jsonObject(entries[".dockerconfigjson"])
	case "kubernetes.io/basic-auth":
		if entries["username"].field == nil {
			needs("password")
		}
	case "kubernetes.io/ssh-auth":
		needs("ssh-privatekey")
	case "kubernetes.io/tls":
		needs("tls.crt", "tls.key")
	}
}

func jsonObject(e entry) {
	var object map[string]json.RawMessage
	if e.field != nil && !e.field.IsPlaceholder(e.content) && json.Unmarshal([]byte(e.content), &object) != nil {
		e.field.RejectField("must hold a JSON object")
	}
}
