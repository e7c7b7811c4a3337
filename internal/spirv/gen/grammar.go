package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// grammar is the part of Khronos's JSON format that the tables need.
type grammar struct {
	Instructions []instruction `json:"instructions"`
	Kinds        []kind        `json:"operand_kinds"`
	// Only the supplement has these: extensions that add no token, and the operands of
	// instructions whose specifications contradict the grammar.
	Extensions  []string      `json:"extensions"`
	Corrections []instruction `json:"corrections"`
}

type needs struct {
	Version      string   `json:"version"`
	LastVersion  string   `json:"lastVersion"`
	Capabilities []string `json:"capabilities"`
	Extensions   []string `json:"extensions"`
}

type instruction struct {
	needs
	Name     string    `json:"opname"`
	Aliases  []string  `json:"aliases"`
	Class    string    `json:"class"`
	Opcode   uint32    `json:"opcode"`
	Operands []operand `json:"operands"`
}

type operand struct {
	Kind       string `json:"kind"`
	Quantifier string `json:"quantifier"`
}

type kind struct {
	Name       string      `json:"kind"`
	Category   string      `json:"category"`
	Enumerants []enumerant `json:"enumerants"`
}

type enumerant struct {
	needs
	Name       string    `json:"enumerant"`
	Aliases    []string  `json:"aliases"`
	Value      number    `json:"value"`
	Parameters []operand `json:"parameters"`
}

// number is written as a JSON number, or as a string for a mask.
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(value)
	return err
}

func load(path string) (*grammar, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var g grammar
	if err := json.Unmarshal(text, &g); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &g, nil
}

// merge adds what other has and g lacks, so a supplement gives way once the grammar catches up.
func (g *grammar) merge(other *grammar) {
	g.Extensions = append(g.Extensions, other.Extensions...)
	for _, in := range other.Instructions {
		if !slices.ContainsFunc(g.Instructions, func(known instruction) bool { return known.Opcode == in.Opcode }) {
			g.Instructions = append(g.Instructions, in)
		}
	}
	for _, in := range other.Corrections {
		g.Instructions[slices.IndexFunc(g.Instructions, func(known instruction) bool { return known.Name == in.Name })].Operands = in.Operands
	}
	g.mergeKinds(other.Kinds)
}

func (g *grammar) mergeKinds(kinds []kind) {
	for _, k := range kinds {
		at := slices.IndexFunc(g.Kinds, func(known kind) bool { return known.Name == k.Name })
		if at < 0 {
			g.Kinds = append(g.Kinds, k)
			continue
		}
		into := &g.Kinds[at]
		for _, e := range k.Enumerants {
			if !slices.ContainsFunc(into.Enumerants, func(known enumerant) bool { return known.Value == e.Value }) {
				into.Enumerants = append(into.Enumerants, e)
			}
		}
	}
}

func (g *grammar) extensionNames() []string {
	names := slices.Clone(g.Extensions)
	for _, in := range g.Instructions {
		names = append(names, in.Extensions...)
	}
	for _, k := range g.Kinds {
		for _, e := range k.Enumerants {
			names = append(names, e.Extensions...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
