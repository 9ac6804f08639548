CFLAGS = -O3 -g
LDLIBS = -lm

pca: main.o stats.o
	$(CC) $(CFLAGS) $^ $(LDLIBS) -o $@

main.o stats.o: stats.h
