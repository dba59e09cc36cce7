package mapsync

import (
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/engine/tree"
)

// pathOf names a node's file on the remote. With one for each, an edit transfers that node and two small trees.
func pathOf(id string) string {
	hash := text.Hash(id) // IDs that differ only in case must not meet on a file system
	return "v1/" + hash[:2] + "/" + hash[2:20] + ".json"
}

// encodeNodes returns the files of nodes. A nil node is deleted.
func encodeNodes(nodes map[string]*tree.Node) (contents, error) {
	all := contents{}
	for id, node := range nodes {
		content := ""
		if node != nil {
			content = text.Encode(node) + "\n"
		}
		if len(content) > files.MaxRequest {
			const message = "node %s is over the limit of 16 MiB, which other clones would refuse"
			return nil, fault.New("TOO_LARGE", message, id).Hint("Move some of its items to another node.")
		}
		all[pathOf(id)] = content
	}
	return all, nil
}

func decodeNode(path string, blob []byte) (*tree.Node, error) {
	if blob == nil {
		return nil, nil
	}
	node := &tree.Node{}
	if !strings.HasPrefix(path, "v1/") {
		return nil, badRemote("%q is not in a format that this release knows", text.Clip(path, 80))
	}
	if err := text.JSON(path, blob, node); err != nil {
		return nil, badRemote("%v", err)
	}
	if !soundNode(node) || pathOf(node.ID) != path {
		return nil, badRemote("%s is not a valid node", text.Clip(path, 80))
	}
	return node, nil
}

// soundNode reports whether a node would come back the same from an export and an import.
func soundNode(node *tree.Node) bool {
	fields := node.Fields
	if node.ID == tree.DocumentID {
		knownVersion := !fields.Has("v") || text.Encode(fields["v"]) == "1"
		return node.ParentID == "" && fields != nil && !fields.Has("root") && knownVersion
	}
	empty := func(name string) bool { return fields[name] == nil || text.Encode(fields[name]) == "[]" }
	named := tree.ValidID(node.ID) && tree.ValidTitle(node.Title()) && !fields.Has("id")
	return named && node.ParentID != node.ID && empty("children") && empty("_inbox")
}

// privateKey ties an item to a prompt, so it stays in this clone.
const privateKey = "source_signal"

// rewriteWork returns node, which may be nil, with each work item passed through change.
func rewriteWork(node *tree.Node, change func(list string, item tree.Object) tree.Object) *tree.Node {
	for _, list := range tree.WorkLists() {
		if node == nil || len(node.Fields.List(list)) == 0 {
			continue
		}
		items := slices.Clone(node.Fields.List(list))
		for i, value := range items {
			if item := tree.AsObject(value); item != nil {
				items[i] = change(list, item.With(nil)).Value()
			}
		}
		node = node.With(tree.Object{list: items})
	}
	return node
}

// public returns a node as it travels.
func public(node *tree.Node) *tree.Node {
	return rewriteWork(node, func(_ string, item tree.Object) tree.Object {
		delete(item, privateKey)
		return item
	})
}

// withPrivate gives a merged node back what public took from the local one.
func withPrivate(merged, local *tree.Node) *tree.Node {
	if local == nil {
		return merged
	}
	return rewriteWork(merged, func(list string, item tree.Object) tree.Object {
		if private, had := local.Item(list, tree.ItemID(item))[privateKey]; had {
			item[privateKey] = private
		}
		return item
	})
}
