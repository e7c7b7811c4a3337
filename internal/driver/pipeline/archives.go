package pipeline

import (
	"fmt"

	"github.com/llspv/llspv/internal/driver/archive"
)

// Unpack is the inputs that a file holds: itself or, for an archive, its members as libraries.
// external gives the member of a thin archive that has that name.
func Unpack(file Input, external func(name string) ([]byte, error)) ([]Input, error) {
	if !archive.Is(file.Data) {
		return []Input{file}, nil
	}
	members, err := archive.Members(file.Data)
	inputs := make([]Input, len(members))
	for i, m := range members {
		if m.External {
			m.Data, err = external(m.Name)
			if err != nil {
				return nil, fmt.Errorf("cannot read its member %s: %w", m.Name, err)
			}
		}
		inputs[i] = Input{Name: file.Name + "(" + m.Name + ")", Data: m.Data, Library: true, isMember: true}
	}
	return inputs, err
}
