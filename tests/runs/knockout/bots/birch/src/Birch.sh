#!/bin/sh
echo $((BOTBOUT_SEED % 5))
