package infer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/laminate-fn/laminate/function/internal/base/parallel"
	"github.com/laminate-fn/laminate/function/internal/kube/resource"
	"github.com/laminate-fn/laminate/function/internal/yaml/fieldpath"
	"github.com/laminate-fn/laminate/function/internal/yaml/node"
)

// StaleHosts returns the hosts, in URLs or with a port, that are former names of the build's Services.
// It reads the data of ConfigMaps and annotations too, which the search for references does not.
func (x *Found) StaleHosts() []Reference {
	former := map[string]bool{}
	for _, r := range x.Deployed {
		for _, was := range r.Former() {
			if was.Kind == "Service" && (was.Name != r.ID().Name || was.Namespace != r.Key().Namespace) {
				former[was.Name] = true
			}
		}
	}
	if len(former) == 0 {
		return nil
	}
	found := make([][]Reference, len(x.Deployed))
	parallel.Each(len(found), resource.Batch, func(i int) bool {
		s := hostScan{names: x, former: former, from: x.Deployed[i]}
		if kind := s.from.ID().Kind; kind != "Secret" && kind != "CustomResourceDefinition" {
			s.walk(make(fieldpath.Path, 0, UsualDepth), s.from.Root())
		}
		found[i] = s.stale
		return true
	})
	return slices.Concat(found...)
}

type hostScan struct {
	names *Found
	// former has the names under which a Service was renamed or moved.
	former map[string]bool
	from   *resource.Resource
	stale  []Reference
}

// walk reuses path, so what keeps it must copy it.
func (s *hostScan) walk(path fieldpath.Path, value *node.Node) {
	switch value.Kind() {
	case node.String:
		s.read(path, value)
	case node.List:
		for i, item := range value.Items() {
			s.walk(append(path, fieldpath.Item(i)), item)
		}
	case node.Map:
		for key, child := range value.Fields() {
			if name := key.Text(); name != "status" && !EndsWithWord(name, "Image") && !isProse(name) {
				s.walk(append(path, fieldpath.Segment{Text: name}), child)
			}
		}
	}
}

// isProse reports whether a key holds text that only people read.
func isProse(key string) bool {
	key = strings.ToLower(key[strings.LastIndex(key, "/")+1:])
	return key == "description" || key == "summary" || strings.HasPrefix(key, "readme") || strings.HasSuffix(key, ".md")
}

var (
	comment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(^|\s)(#|// ).*|<!--(?s:.*?)-->`)
	})
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\(\w+\)|\{\w+\}|\w+)`) })
)

// anyValue stands for a variable in an address.
const anyValue = "$"

// read looks at each word that may be a host, and keeps the first that is stale.
func (s *hostScan) read(path fieldpath.Path, value *node.Node) {
	text := value.Text()
	if !strings.Contains(text, ":") || !s.mentionsFormerName(text) {
		return
	}
	text = variable().ReplaceAllLiteralString(comment().ReplaceAllLiteralString(text, " "), anyValue)
	for word := range strings.FieldsFuncSeq(text, endsAddress) {
		host, port := hostOf(word)
		name, domain, _ := strings.Cut(withoutPod(host), ".")
		if !s.former[name] || strings.Contains(text, "upstream "+name) { // nginx's own name for a group of servers
			continue
		}
		namespace, rest, _ := strings.Cut(domain, ".")
		isQualified := rest == "svc" || strings.HasPrefix(rest, "svc.")
		isSearched := s.from.ID().Kind != "ConfigMap" && path[0].Text != "metadata" // there it is a reference
		if rest != "" && (!isQualified || isSearched) {
			continue
		}
		ref := Reference{
			Field: Field{path, value}, From: s.from, Name: name, Namespace: namespace,
			kind: kindEvidence{kind: "Service", group: new("")}, InText: &TextSpan{IsGuess: true},
		}
		if ref.Target = s.names.formerService(&ref, port); ref.Target != nil {
			ref.Path = slices.Clone(path)
			s.stale = append(s.stale, ref)
			return
		}
	}
}

// mentionsFormerName spares most texts the regular expressions.
func (s *hostScan) mentionsFormerName(text string) bool {
	endsName := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' }
	for word := range strings.FieldsFuncSeq(text, endsName) {
		if s.former[word] {
			return true
		}
	}
	return false
}

// withoutPod turns the host of a StatefulSet's pod, such as db-0.db, into that of its Service.
func withoutPod(host string) string {
	pod, service, _ := strings.Cut(host, ".")
	if set := strings.TrimRight(pod, "0123456789"); set != pod && strings.HasSuffix(set, "-") && service != "" {
		return service
	}
	return host
}

func endsAddress(r rune) bool {
	switch r {
	case ' ', '\t', '\r', '\n', '"', '\'', '=', ',', ';', '[', ']', '(', '>', '`':
		return true
	}
	return false
}

// networkSchemes are those whose URLs have a host, where others have a bucket, an image or a path.
var networkSchemes = []string{
	"http", "https", "ws", "wss", "grpc", "grpcs", "tcp", "udp", "amqp", "amqps", "nats", "redis", "rediss",
	"postgres", "postgresql", "mysql", "mongodb", "ldap", "ldaps", "smtp",
}

// hostOf reads HOST:PORT or a URL. It returns no host for any other word.
func hostOf(word string) (host, port string) {
	scheme, address, isURL := strings.Cut(word, "://")
	if !isURL {
		scheme, address = "", word
	}
	address, _, _ = strings.Cut(strings.TrimLeft(address, "/"), "/")
	address = address[strings.LastIndex(address, "@")+1:]
	if end := strings.IndexAny(address, `?#)}<&|\`); end >= 0 {
		address = address[:end]
	}
	host, port, hasPort := strings.Cut(address, ":")
	scheme = scheme[strings.LastIndex(scheme, ":")+1:] // as in jdbc:postgresql
	switch {
	case port != "" && port != anyValue:
		return host, port
	case hasPort && port == "": // a user, whose password was cut off
		return "", ""
	case slices.Contains(networkSchemes, scheme):
		return host, ""
	}
	return "", ""
}

// formerService returns the Service that had a host's name and has its port, if no other has the name now.
func (x *Found) formerService(ref *Reference, port string) *resource.Resource {
	if slices.ContainsFunc(x.current[qualifiedName{ref.Home(), ref.Name}], ref.Admits) {
		return nil
	}
	service := x.Nearest(ref, func(r *resource.Resource) bool {
		// Without this, example.com would be a Service in the namespace com.
		wasThere := ref.Namespace == "" || r.Had(func(key resource.ID) bool { return key.Namespace == ref.Namespace })
		ports := r.Root().Get("spec", "ports").Items()
		hasPort := port == "" || slices.ContainsFunc(ports, func(entry *node.Node) bool {
			return entry.Get("port").Text() == port || entry.Get("targetPort").Text() == port
		})
		return wasThere && hasPort && ref.reaches(r)
	})
	if service == nil || ref.isSpeltAs(service) {
		return nil
	}
	return service
}
