# tutee with ROS and MoveIt. Build it from the repository's root:
#   docker build -f docker/Dockerfile --build-arg ROS_DISTRO=humble -t tutee:humble .
ARG ROS_DISTRO=jazzy
FROM ros:${ROS_DISTRO}-ros-base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]

# ROS's repository keeps only the latest version of each package, so none can be pinned.
# hadolint ignore=DL3008
RUN packages=(moveit pymoveit2 control-msgs controller-manager-msgs rviz2) \
    && if [[ $ROS_DISTRO == jazzy ]]; then packages+=(moveit-py); fi \
    && apt-get update \
    && apt-get install -y --no-install-recommends "${packages[@]/#/ros-$ROS_DISTRO-}" \
        python3-venv \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/tutee
COPY . src/tutee
# hadolint ignore=SC1090
RUN python3 -m venv venv \
    && venv/bin/pip install --no-cache-dir --constraint src/tutee/constraints.txt './src/tutee[bags]' \
    && source "/opt/ros/$ROS_DISTRO/setup.bash" \
    && colcon build --base-paths src/tutee src/tutee/standins/tutee_standins \
        --cmake-args -DTUTEE_PYTHON=/opt/tutee/venv/bin/python \
    && rm -rf build log

ENV TUTEE_MEMORY=/memory
WORKDIR /cell
ENTRYPOINT ["/opt/tutee/src/tutee/docker/entrypoint.sh"]
CMD ["tutee", "up"]
