# The Isaac Gym worker. Isaac Gym comes only from NVIDIA, under its own licence: download
# IsaacGym_Preview_4_Package.tar.gz into docker/, then build from the repository's root:
#   docker build -f docker/isaac-gym.Dockerfile -t tutee-isaac-gym .
FROM nvidia/cuda:11.8.0-base-ubuntu20.04

# hadolint ignore=DL3008
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        python3.8 libpython3.8 python3-numpy libegl1 libgl1 libgomp1 libvulkan1 libx11-6 libxext6 \
    && rm -rf /var/lib/apt/lists/*

# The worker needs gymapi alone, so the archive is not installed with pip, which would add torch.
ADD docker/IsaacGym_Preview_4_Package.tar.gz /opt/
COPY src/tutee/shapes/isaac_gym_worker.py /opt/tutee/
ENV PYTHONPATH=/opt/isaacgym/python NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility
ENTRYPOINT ["python3.8", "/opt/tutee/isaac_gym_worker.py"]
CMD ["/exchange"]
