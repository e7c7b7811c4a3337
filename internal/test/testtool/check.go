package testtool

import (
	"fmt"
	"regexp"
	"strings"
)

// Check matches text against the directives in checks, as LLVM's FileCheck does.
//
// The directives are PREFIX:, PREFIX-LABEL: (the same), PREFIX-NEXT:, PREFIX-SAME:, PREFIX-NOT:
// and PREFIX-DAG:. A pattern is plain text but for {{regexp}}, [[name:regexp]], [[name]] and
// the numbers [[#]], [[#name:]] and [[#name]]. Runs of spaces and tabs count as one space.
func Check(text, checks, prefix string) error {
	directives := parseDirectives(checks, prefix)
	if len(directives) == 0 {
		return fmt.Errorf("there is no %s: line", prefix)
	}
	c := checker{text: spaces.ReplaceAllString(text, " "), variables: map[string]string{}}
	for _, d := range directives {
		if err := c.apply(d); err != nil {
			return err
		}
	}
	return c.checkAbsent(len(c.text))
}

var (
	spaces = regexp.MustCompile(`[ \t]+`)
	holes  = regexp.MustCompile(`\{\{(.*?\}*)\}\}|\[\[(#?)(\w*)(?:(:)((?:\[[^\]]*\]|[^\[\]])*))?\]\]`)
)

type directive struct {
	line          int
	kind, pattern string
}

func (d directive) fail(format string, args ...any) error {
	return fmt.Errorf("line %d: %q: %s", d.line, d.pattern, fmt.Sprintf(format, args...))
}

func parseDirectives(checks, prefix string) (directives []directive) {
	form := regexp.MustCompile(`(?:^|[^\w-])` + regexp.QuoteMeta(prefix) + `(-[\w-]+)?:(.*)`)
	for i, line := range strings.Split(checks, "\n") {
		if m := form.FindStringSubmatch(line); m != nil {
			directives = append(directives, directive{i + 1, m[1], spaces.ReplaceAllString(strings.TrimSpace(m[2]), " ")})
		}
	}
	return directives
}

type checker struct {
	text      string
	variables map[string]string
	at        int         // where the next search starts
	absent    []directive // the -NOT lines since the last match
	group     [][]int     // the matches of the current run of -DAG lines
}

func (c *checker) apply(d directive) error {
	if d.kind != "-DAG" {
		c.endGroup()
	}
	switch d.kind {
	case "-NOT":
		c.absent = append(c.absent, d)
		return nil
	case "", "-LABEL", "-NEXT", "-SAME", "-DAG":
	default:
		return d.fail("unknown directive %s", d.kind)
	}
	match, err := c.find(d, len(c.text))
	if err != nil {
		return err
	}
	if match == nil {
		return d.fail("not found from line %d of the output on, with %v", c.lineAt(c.at), c.variables)
	}
	lines := strings.Count(c.text[c.at:match[0]], "\n")
	if d.kind == "-NEXT" && lines != 1 || d.kind == "-SAME" && lines != 0 {
		return d.fail("found on line %d of the output, %d after the last match", c.lineAt(match[0]), lines)
	}
	if err := c.checkAbsent(match[0]); err != nil {
		return err
	}
	if d.kind == "-DAG" {
		c.group = append(c.group, match)
	} else {
		c.at = match[1]
	}
	return nil
}

func (c *checker) endGroup() {
	for _, match := range c.group {
		c.at = max(c.at, match[1])
	}
	c.group = nil
}

func (c *checker) checkAbsent(end int) error {
	for _, d := range c.absent {
		match, err := c.find(d, end)
		if err != nil {
			return err
		}
		if match != nil {
			return d.fail("found on line %d of the output", c.lineAt(match[0]))
		}
	}
	c.absent = nil
	return nil
}

// find returns the first match before end that no -DAG line has taken, and binds its variables.
func (c *checker) find(d directive, end int) ([]int, error) {
	pattern, err := c.compile(d)
	if err != nil {
		return nil, err
	}
	text := c.text[c.at:end]
	for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if c.taken(c.at+m[0], c.at+m[1]) {
			continue
		}
		for i, name := range pattern.SubexpNames() {
			if name != "" {
				c.variables[name] = text[m[2*i]:m[2*i+1]]
			}
		}
		return []int{c.at + m[0], c.at + m[1]}, nil
	}
	return nil, nil
}

func (c *checker) taken(start, end int) bool {
	for _, match := range c.group {
		if start < match[1] && match[0] < end {
			return true
		}
	}
	return false
}

func (c *checker) compile(d directive) (*regexp.Regexp, error) {
	if d.pattern == "" {
		return nil, d.fail("the pattern is empty")
	}
	source := "(?m)"
	plain := holes.Split(d.pattern, -1)
	for i, hole := range holes.FindAllStringSubmatch(d.pattern, -1) {
		source += regexp.QuoteMeta(plain[i])
		number, name, defines, body := hole[2] != "", hole[3], hole[4] != "", hole[5]
		value, bound := c.variables[name]
		switch {
		case hole[0][0] == '{':
			source += "(?:" + hole[1] + ")"
		case number && name == "":
			source += `\d+`
		case number && defines:
			source += "(?P<" + name + `>\d+)`
		case defines:
			source += "(?P<" + name + ">" + body + ")"
		case !bound || strings.Contains(source, "(?P<"+name+">"):
			return nil, d.fail("no earlier line defines %s", name)
		default:
			source += regexp.QuoteMeta(value)
			if strings.TrimRight(value, "0123456789") != value {
				source += `\b` // %1 is not the start of %12
			}
		}
	}
	pattern, err := regexp.Compile(source + regexp.QuoteMeta(plain[len(plain)-1]))
	if err != nil {
		return nil, d.fail("%v", err)
	}
	return pattern, nil
}

func (c *checker) lineAt(offset int) int { return 1 + strings.Count(c.text[:offset], "\n") }
