// Shapes of a graph whose vertices are all of `node`.
module util/graph[node]

open util/relation as rel

pred undirected[r: node -> node] { r = ~r }
pred noSelfLoops[r: node -> node] { no r & iden }

pred weaklyConnected[r: node -> node] { node -> node in *(r + ~r) }
pred stronglyConnected[r: node -> node] { node -> node in *r }
pred rootedAt[r: node -> node, root: node] { no node - root.*r }

pred ring[r: node -> node] {
  all n: node | one n.r
  node -> node in *r
}

pred dag[r: node -> node] { no (node <: iden) & ^r }

pred forest[r: node -> node] {
  this/dag[r]
  all child: node | lone r.child
}

pred tree[r: node -> node] {
  this/forest[r]
  lone node - univ.r
}

pred treeRootedAt[r: node -> node, root: node] { this/tree[r] and this/rootedAt[r, root] }

fun roots[r: node -> node]: set node { node - node.^r }
fun leaves[r: node -> node]: set node { node - ^r.node }
fun innerNodes[r: node -> node]: set node { node & ^r.node }
