/* The program that a client under test spawns as its stdio server. It joins its standard streams
 * to the scripted server that listens on a loopback port.
 *
 * Both ways carry frames of a type byte, a four-byte big-endian length and a payload:
 *   to the script     i standard input   c input ended   s a signal, in decimal
 *   from the script   o standard output  e standard error   x exit with this status, in decimal
 *                     k keep running after a signal */
#ifndef MCPSPAR_RELAY_H
#define MCPSPAR_RELAY_H

/* Returns the exit status. */
int relay_main(int port);

#endif
