#ifndef CUDA_ON_CPU_GRAPHS_H
#define CUDA_ON_CPU_GRAPHS_H

#include "Threads.h"

#include <vector>

namespace coc {

/// A sequence of launches, each with its own copy of its arguments.
class Graph {
public:
  void record(const Launch &Work, void **Arguments);
  void run();

private:
  /// Storage that is aligned for any kernel parameter.
  struct alignas(128) Chunk {
    char Bytes[128];
  };

  struct Node {
    Launch Work;
    std::vector<std::vector<Chunk>> Arguments;
  };

  std::vector<Node> Nodes;
};

} // namespace coc

// What cudaGraph_t and cudaGraphExec_t point to.
struct CUgraph_st : coc::Graph {};
struct CUgraphExec_st : coc::Graph {};

#endif
