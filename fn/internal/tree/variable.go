package tree

import "strings"

// A variable is text such as ${NAME} or $(NAME) that another tool, such as Flux or the kubelet, fills in after we ran.

// IsVariable reports whether v is a string that is wholly one ${…}, whose default may hold another.
func IsVariable(v any) bool {
	text, _ := v.(string)
	if !strings.HasPrefix(text, "${") {
		return false
	}
	depth := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i == len(text)-1 && text != "${}"
		}
	}
	return false
}

// HoldsVariable reports whether v is a string that holds a ${…} or a $(…).
func HoldsVariable(v any) bool {
	text, _ := v.(string)
	return encloses(text, "${", "}") || encloses(text, "$(", ")")
}

func encloses(text, opening, closing string) bool {
	_, rest, _ := strings.Cut(text, opening)
	return strings.Contains(rest, closing)
}
